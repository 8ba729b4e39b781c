// A leaf's tail: recent entries, unsorted and unpacked, so that an insert writes a few bytes.
//
//   prints   [tail_capacity]  a byte an entry, at tail_offset
//   slots    up to the page's `lower`: the key less the low fence's key, in tail_key_bytes, then
//            six bytes that hold the TID and, in their top two bits, the marks
//
// A print is the key's coarse place among the packed keys. Prints are ordered like keys, so a few
// vector compares find the candidates for a range as well as for one key.
#pragma once

#include <algorithm>
#include <cstdint>

#include "codec/bits.h"
#include "codec/segment.h"
#include "node/page.h"

namespace alix {

inline constexpr uint32_t kMaxTailEntries = 256;

// Prints are compared this many at a time, so this many bytes stay free behind the last slot.
inline constexpr uint32_t kPrintVector = 16;

// A stretch of a page, by offset.
struct Extent {
  uint16_t offset;
  uint16_t length;
};

// Reads a tail that is_readable(). Neither allocates nor throws.
class Tail {
 public:
  static constexpr uint32_t kTidBytes = 6;
  static constexpr unsigned kMarkShift = 46;

  explicit Tail(const Page& page) : page_(page), header_(page.header) {}

  bool is_readable() const {
    return header_.tail_capacity <= kMaxTailEntries && header_.tail_key_bytes <= sizeof(Key) &&
           header_.print_shift < 64 && slot_offset(0) <= header_.frame.lower &&
           header_.frame.lower <= slot_offset(header_.tail_capacity) &&
           slot_offset(header_.tail_capacity) + kPrintVector <= header_.frame.upper;
  }

  bool empty() const { return header_.frame.lower == slot_offset(0); }
  bool full() const { return header_.frame.lower + slot_bytes() > slot_offset(capacity()); }
  uint32_t size() const { return (header_.frame.lower - slot_offset(0)) / slot_bytes(); }
  uint32_t capacity() const { return header_.tail_capacity; }
  uint32_t slot_bytes() const { return header_.tail_key_bytes + kTidBytes; }
  uint32_t slot_offset(uint32_t slot) const {
    return header_.tail_offset + header_.tail_capacity + slot * slot_bytes();
  }

  Entry entry(uint32_t slot) const {
    const Key above = load<Key>(page_.bytes() + slot_offset(slot));
    return {tid_word(slot) & (kTidEnd - 1),
            header_.fences.low.key + (above & low_bits(8 * header_.tail_key_bytes))};
  }
  Marks marks(uint32_t slot) const {
    return (tid_word(slot) >> kMarkShift) & (kTombstone | kDeadHint);
  }

  uint8_t print(Key key) const {
    const Key above = key - std::min(key, header_.first_key);
    return static_cast<uint8_t>(std::min<Key>(above >> header_.print_shift, UINT8_MAX));
  }
  uint8_t stored_print(uint32_t slot) const {
    return load<uint8_t>(page_.bytes() + header_.tail_offset + slot);
  }

  [[gnu::always_inline]] void prefetch_prints() const {
    for (uint32_t at = 0; at < capacity(); at += 64) prefetch(&page_, header_.tail_offset + at);
  }

  // Writes, sorted, the entries in range that pass the filter. Returns how many.
  uint32_t collect(const Range& range, Filter filter, Entry* out) const noexcept;

 private:
  uint64_t tid_word(uint32_t slot) const {
    return load<uint64_t>(page_.bytes() + slot_offset(slot) + header_.tail_key_bytes);
  }

  const Page& page_;
  const NodeHeader& header_;
};

// Lays out an empty tail at offset, as large as the page and max_entries allow. The page's fences,
// `upper`, first_key and last_key are set, and at least kPrintVector bytes are free.
void start_tail(Page& page, uint32_t offset, uint32_t max_entries) noexcept;

// Adds an entry within the fences to a tail that is not full. Returns the bytes that changed.
inline std::array<Extent, 3> append_to_tail(Page& page, Entry entry) noexcept {
  NodeHeader& header = page.header;
  const Tail tail(page);
  const uint32_t slot = tail.size();
  const Extent print{static_cast<uint16_t>(header.tail_offset + slot), 1};
  const auto offset = static_cast<uint16_t>(tail.slot_offset(slot));
  // Whole words are stored; what they put behind the slot is zero, as the free space must be.
  store(page.bytes() + print.offset, tail.print(entry.key));
  store(page.bytes() + offset, entry.key - header.fences.low.key);
  store(page.bytes() + offset + header.tail_key_bytes, entry.tid);
  header.frame.lower = static_cast<uint16_t>(offset + tail.slot_bytes());
  // The TID's leading zeros were there before. Leaving them out keeps a WAL record to 72 bytes.
  const uint32_t changed = header.tail_key_bytes + packed_bytes(1, packed_width(entry.tid | 1));
  return {Extent{offsetof(PageFrame, lower), sizeof header.frame.lower}, print,
          Extent{offset, static_cast<uint16_t>(changed)}};
}

void mark_in_tail(Page& page, uint32_t slot, Marks mark) noexcept;

}  // namespace alix
