#include "leaves.h"

#include <algorithm>
#include <stdexcept>

#include "node/leaf_builder.h"
#include "node/leaf_marks.h"

namespace alix::test {

Leaves::Leaves(const NodePolicy& policy, std::span<const Entry> entries) : policy_(policy) {
  LeafBuilder builder(policy_, filled_leaf(policy));
  Entry low = kFirstEntry;
  for (size_t at = 0; at < entries.size();) {
    const uint32_t taken = builder.add_segment(entries.subspan(at));
    at += taken;
    if (taken > 0) continue;
    const Entry high = fence_after(entries[at - 1], entries[at]);
    builder.finish(pages_.emplace_back(), {low, high});
    low = high;
  }
  builder.finish(pages_.emplace_back(), {low, kEndEntry});
}

size_t Leaves::find(Entry entry) const {
  return bisect(0, pages_.size(),
                [&](uint32_t i) { return pages_[i].header.fences.high <= entry; });
}

void Leaves::insert(Entry entry) {
  size_t at = 0;
  for (Halves halves; Tail(pages_[at = find(entry)]).full();) {
    if (repack_leaf(pages_[at], policy_, halves.left) != Rewrite::kDone) {
      if (!split_leaf(pages_[at], policy_, *scratch_, halves)) throw std::logic_error("no split");
      pages_.insert(pages_.begin() + static_cast<ptrdiff_t>(at) + 1, halves.right);
    }
    pages_[at] = halves.left;
  }
  append_to_tail(pages_[at], entry);
}

void Leaves::mark(Entry entry, Marks mark) {
  if (!mark_entries(pages_[find(entry)], {&entry, 1}, mark)) throw std::logic_error("damaged");
}

void Leaves::merge_sparse() {
  for (size_t at = pages_.size() - 1; at > 0; --at) {
    Page joined;
    if (are_sparse(estimate_load(Leaf(pages_[at - 1])), estimate_load(Leaf(pages_[at])), policy_) &&
        merge_leaves(pages_[at - 1], pages_[at], policy_, joined) == Rewrite::kDone) {
      pages_[at - 1] = joined;
      pages_.erase(pages_.begin() + static_cast<ptrdiff_t>(at));
    }
  }
}

std::vector<Entry> Leaves::read(Range range, const ReadOptions& options) const {
  std::vector<Entry> found;
  while (!range.empty()) {
    const Leaf leaf(pages_[find(options.backward ? range.high.previous() : range.low)]);
    const uint32_t count = leaf.read(range, options, scratch_->data()).value();
    found.insert(found.end(), scratch_->begin(), scratch_->begin() + count);
  }
  return found;
}

}  // namespace alix::test
