// Sets tombstones and dead hints in a readable leaf, which never needs space.
#pragma once

#include <array>
#include <span>

#include "node/leaf.h"

namespace alix {

// Offers each entry in range that has no tombstone to `chooses`, packed ones first and in order,
// and marks those that it accepts. Returns whether the page is sound.
template <typename Chooses>
bool mark_where(Page& page, const Range& range, Marks mark, Chooses chooses) {
  const Leaf leaf(page);
  std::array<Entry, kMaxSegmentEntries> stored;
  for (uint32_t index = 0; index < leaf.segments(); ++index) {
    if (index + 1 < leaf.segments() && leaf.segment_header(index + 1).first_key < range.low.key)
      continue;
    if (leaf.segment_header(index).first_key > range.high.key) break;
    const std::optional<Segment> segment = leaf.segment(index);
    if (!segment) return false;
    const auto [first, last] = segment->positions(range, 0);
    segment->decode(first, last, kAllStored, stored.data());

    auto& header =
        *reinterpret_cast<SegmentHeader*>(page.bytes() + Leaf::segment_header_offset(index));
    std::byte* payload = page.bytes() + leaf.payloads_offset() + header.offset;
    const std::byte* tombstones = payload + header.bitmap_offset(kTombstone);
    std::byte* bitmap = payload + header.bitmap_offset(mark);
    for (uint32_t at = first; at < last; ++at) {
      const std::byte bit = std::byte{1} << (at % 8);
      if ((tombstones[at / 8] & bit) != std::byte{0} || !chooses(stored[at - first])) continue;
      bitmap[at / 8] |= bit;
      header.marks |= mark;
    }
  }

  const Tail tail(page);
  for (uint32_t slot = 0, slots = tail.size(); slot < slots; ++slot) {
    const Entry entry = tail.entry(slot);
    if (range.contains(entry) && kUnburied.accepts(tail.marks(slot)) && chooses(entry))
      mark_in_tail(page, slot, mark);
  }
  return true;
}

// Marks those of these sorted entries that the leaf holds without a tombstone.
inline bool mark_entries(Page& page, std::span<const Entry> entries, Marks mark) {
  if (entries.empty()) return true;
  uint32_t at = 0;
  return mark_where(page, {entries.front(), entries.back().next()}, mark, [&](Entry entry) {
    at = search_outward(entries.size(), at, [&](uint32_t i) { return entries[i] < entry; });
    return at < entries.size() && entries[at] == entry;
  });
}

}  // namespace alix
