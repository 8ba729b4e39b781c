// Enough of a leaf's layout to guess which of its bytes a lookup or an insert will touch, before
// any of the page has been read. Its headers and those bytes are otherwise two cache misses in a
// row.
#pragma once

#include "node/leaf.h"

namespace alix {

// Prefetching is harmless, so the page need not be pinned, or even be the leaf any more.
class LeafOutline {
 public:
  void note_segments(const Leaf& leaf) {
    entries_ = 0;
    prints_ = leaf.tail().empty() ? 0 : leaf.page().header.tail_offset;
    if (leaf.segments() == 0) return;
    const SegmentHeader& first = leaf.segment_header(0);
    if (!std::has_single_bit(first.entries) || (first.key_shape.runs | first.tid_shape.runs) != 0)
      return;
    entries_ = leaf.page().header.items;
    segment_entries_ = first.entries;
    key_width_ = first.key_shape.width;
    tid_width_ = first.tid_shape.width;
  }

  void note_tail(const Leaf& leaf) {
    next_slot_ = leaf.page().header.frame.lower;
    prints_ = static_cast<uint16_t>(leaf.page().header.tail_offset + leaf.tail().size());
  }

  [[gnu::always_inline]] void prefetch_lookup(const Page* page, const Range& fences,
                                              Key key) const {
    for (const int offset : {0, 64, 128}) prefetch(page, offset);
    for (uint32_t index = 0; index < 8; ++index) prefetch(page, Leaf::segment_header_offset(index));
    if (prints_ != 0) {
      for (const int offset : {0, 64, 128}) prefetch(page, prints_ + offset);
    }
    if (entries_ == 0) return;
    // As if every segment were like the first, and the keys evenly spread.
    constexpr uint32_t kUsualPayloads = sizeof(NodeHeader) + 32;
    const uint32_t position = interpolate(key, fences.low.key, fences.high.key, entries_);
    const uint32_t within = position & (segment_entries_ - 1U);
    const uint32_t start = position - within;
    const uint32_t length = std::min<uint32_t>(segment_entries_, entries_ - start);
    const uint32_t keys = kUsualPayloads + (start * (2 + key_width_ + tid_width_) + 2 * length) / 8;
    const uint32_t tids = keys + length * key_width_ / 8;
    for (const int offset : {-64, 0, 64}) {
      prefetch(page, offset + ptrdiff_t{keys + within * key_width_ / 8});
      prefetch(page, offset + ptrdiff_t{tids + within * tid_width_ / 8});
    }
  }

  [[gnu::always_inline]] void prefetch_insert(const Page* page) const {
    for (const int offset : {0, 64, int{prints_}, next_slot_ + 14, next_slot_ + 40})
      prefetch(page, offset);
  }

 private:
  uint16_t entries_ = 0;  // 0 where guessing is not worth it.
  uint16_t segment_entries_ = 0;
  uint8_t key_width_ = 0;
  uint8_t tid_width_ = 0;
  uint16_t next_slot_ = 0;
  uint16_t prints_ = 0;  // The first print for lookups, or the next one for inserts.
};

}  // namespace alix
