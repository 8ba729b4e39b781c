// Damages a sound page and runs everything that reads pages on it. Nothing may crash, hang or touch
// a byte outside the page, and whatever is written must be safe to read in turn.
//
// The input is a byte that picks the page, then edits of four bytes: offset, operation, value.
#include <cstdlib>
#include <memory>
#include <random>
#include <vector>

#include "node/inner.h"
#include "node/leaf_builder.h"
#include "node/leaf_marks.h"
#include "node/leaf_rewrite.h"
#include "node/verify.h"

namespace alix {
namespace {

Leaf::AllEntries scratch;

NodePolicy policy_for(uint32_t variant) {
  const Selection selection = variant % 5 < 2 ? Selection::kAdvised : Selection::kForced;
  const Preference preference{{}, selection, static_cast<Family>(variant % kFamilyCount)};
  return {.kind = static_cast<KeyKind>(variant % 3), .leaf = preference, .inner = preference};
}

Page make_page(uint32_t variant) {
  std::mt19937_64 random(variant);
  const NodePolicy policy = policy_for(variant);
  std::vector<Entry> entries;
  for (uint64_t row = 1; row < 40 + variant * 20; ++row) {
    const uint64_t step = row / (1 + variant % 4) * 10 + random() % (1 + variant % 5);
    const double price = static_cast<double>(step) / (random() % 40 == 0 ? 7 : 100);
    const Tid tid =
        random() % (1 + variant % 7 * 20) == 0 ? random() % 1000000 * 2048 : row + row / 50 * 2048;
    entries.push_back({tid, policy.kind == KeyKind::kInteger ? step * 60 : key_from_float(price)});
  }
  std::sort(entries.begin(), entries.end());

  Page page;
  if (variant % 8 == 7) {
    std::vector<Child> children{{kFirstEntry, 1}};
    for (size_t i = 0; i < entries.size(); i += 4) children.push_back({entries[i], 2});
    write_inner(page, {1, children, kEndEntry}, policy);
    return page;
  }
  LeafBuilder builder(policy, filled_leaf(policy));
  std::span<const Entry> rest = entries;
  while (const uint32_t taken = builder.add_segment(rest)) rest = rest.subspan(taken);
  builder.finish(page, kEverything);
  for (uint32_t i = 0; i < variant && !Tail(page).full(); ++i) {
    append_to_tail(page, {random() % kNullTid, entries[random() % entries.size()].key});
  }
  mark_entries(page, std::span(entries).subspan(5, variant % 11), 1 + variant % 2);
  return page;
}

void require(bool condition) {
  if (!condition) std::abort();
}

void exercise_leaf(Page& page, const NodePolicy& policy) {
  const Leaf leaf(page);
  for (const bool backward : {false, true}) {
    for (Range rest :
         {page.header.fences, key_range(page.header.last_key / 2, page.header.last_key)}) {
      // Damage may make the reads creep, but each one must advance.
      for (int reads = 0; reads < 40 && !rest.empty(); ++reads) {
        const Range before = rest;
        const ReadOptions options{backward, backward ? kUnmarked : kUnburied, 100};
        const std::optional<uint32_t> count = leaf.read(rest, options, scratch.data());
        if (!count) break;
        require(*count <= options.limit + kMaxTailEntries &&
                (before.low < rest.low || rest.high < before.high));
      }
    }
  }

  const auto halves = std::make_unique<Halves>();
  const auto is_safe = [](const Page& written) { return Leaf(written).is_readable(); };
  if (repack_leaf(page, policy, halves->left) == Rewrite::kDone) require(is_safe(halves->left));
  if (merge_leaves(page, page, policy, halves->left) == Rewrite::kDone)
    require(is_safe(halves->left));
  if (split_leaf(page, policy, scratch, *halves))
    require(is_safe(halves->left) && is_safe(halves->right));

  if (!leaf.tail().full()) append_to_tail(page, {1, page.header.fences.low.key});
  const uint32_t count = leaf.read_all(kUnburied, scratch).value_or(0);
  mark_entries(page, {scratch.data(), count / 2}, kTombstone);
  require(leaf.is_readable());
}

void exercise_inner(const Page& page, const NodePolicy& policy) {
  const Inner node(page);
  for (uint32_t slot = 0; slot < node.size(); slot += 7)
    require(node.find(node.low(slot)) < node.size());
  Children children;
  children.append(node);
  Page rewritten;
  write_inner(rewritten, {1, children.all(), kEndEntry}, policy);
  require(Inner(rewritten).is_readable());
}

void fuzz(std::span<const uint8_t> input) {
  constexpr uint32_t kVariants = 64;
  static const std::vector<Page> sound = [] {
    std::vector<Page> pages;
    for (uint32_t variant = 0; variant < kVariants; ++variant) pages.push_back(make_page(variant));
    return pages;
  }();
  if (input.empty()) return;
  const uint32_t variant = input[0] % kVariants;
  const auto page = std::make_unique<Page>(sound[variant]);
  for (size_t at = 1; at + 4 <= input.size(); at += 4) {
    // Two of the four operations aim at the headers, at either end of the page.
    const uint32_t near = input[at];
    const std::array<uint32_t, 4> offsets{near, kPageBytes - 1 - near,
                                          (near * 32 + input[at + 1] % 32), near + 256};
    page->bytes()[offsets[input[at + 2] % 4]] = std::byte{input[at + 3]};
  }

  if (find_damage(*page, scratch) == nullptr) summarize(*page);
  if (page->header.level == 0 && Leaf(*page).is_readable())
    exercise_leaf(*page, policy_for(variant));
  if (page->header.level > 0 && Inner(*page).is_readable())
    exercise_inner(*page, policy_for(variant));
}

}  // namespace
}  // namespace alix

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  alix::fuzz({data, size});
  return 0;
}
