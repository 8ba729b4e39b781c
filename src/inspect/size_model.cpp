#include "inspect/size_model.h"

namespace alix {
namespace {

// A btree item of any supported type is a 16-byte tuple and a line pointer. A posting list adds six
// bytes a row, and a build ends it at a tenth of a page. A build fills leaves to 90% and inner
// pages to 70%.
constexpr size_t kBtreeTupleBytes = 16;
constexpr size_t kBtreePostingRows = 132;
constexpr double kBtreeLeafBytes = 366 * (kBtreeTupleBytes + sizeof(ItemIdData));
constexpr double kBtreeFanout = 284;

size_t btree_item_bytes(size_t rows) {
  const size_t list = rows > 1 ? rows * sizeof(ItemPointerData) : 0;
  return MAXALIGN(kBtreeTupleBytes + list) + sizeof(ItemIdData);
}

// The pages of a tree, up to the first level that has only one.
double tree_pages(double leaves, double fanout) {
  double pages = 0;
  for (double level = std::ceil(leaves); level > 0; level = std::ceil(level / fanout)) {
    pages += level;
    if (level == 1) break;
  }
  return pages;
}

// Models take no room from entries, so the cheapest to fit will do.
NodePolicy packing_policy(Type type, uint32_t fill_percent) {
  NodePolicy policy;
  policy.kind = kind_of(type);
  policy.leaf.selection = Selection::kForced;
  policy.fill_percent = fill_percent;
  return policy;
}

}  // namespace

SizeModel::SizeModel(Type type, uint32_t fill_percent)
    : policy_(packing_policy(type, fill_percent)), builder_(policy_, filled_leaf(policy_)) {}

void SizeModel::add(std::span<Entry> window, double entries) {
  CHECK_FOR_INTERRUPTS();
  std::sort(window.begin(), window.end());
  window = {window.begin(), std::unique(window.begin(), window.end())};
  if (window.empty()) return;
  const double scale = entries / static_cast<double>(window.size());
  alix_leaves_ += scale * alix_leaves(window);
  btree_leaves_ += scale * btree_leaves(window);
}

// Packs the window as a build would. The last leaf counts for the share of it that is used.
double SizeModel::alix_leaves(std::span<const Entry> window) {
  const LeafBudget full = filled_leaf(policy_);
  double leaves = 0;
  Page page;
  while (!window.empty()) {
    const uint32_t taken = builder_.add_segment(window);
    window = window.subspan(taken);
    if (taken > 0) continue;
    builder_.finish(page, kEverything);
    ++leaves;
  }
  builder_.finish(page, kEverything);
  return leaves + std::max(static_cast<double>(Leaf(page).packed_bytes()) / full.bytes,
                           static_cast<double>(page.header.items) / full.entries);
}

// btree does not deduplicate floats, because equal ones can differ in their bits.
double SizeModel::btree_leaves(std::span<const Entry> window) const {
  const size_t most_rows = policy_.kind == KeyKind::kInteger ? kBtreePostingRows : 1;
  size_t bytes = 0;
  while (!window.empty()) {
    size_t rows = 1;
    while (rows < std::min(most_rows, window.size()) && window[rows].key == window[0].key) ++rows;
    bytes += btree_item_bytes(rows);
    window = window.subspan(rows);
  }
  return static_cast<double>(bytes) / kBtreeLeafBytes;
}

Sizes SizeModel::sizes() const {
  // alix has at least a root and a leaf, and btree a metapage.
  const double alix = std::max(tree_pages(alix_leaves_, inner_fill(policy_)), 2.0);
  const double btree = tree_pages(btree_leaves_, kBtreeFanout) + 1;
  return {static_cast<int64_t>(alix) * kPageBytes, static_cast<int64_t>(btree) * kPageBytes};
}

}  // namespace alix
