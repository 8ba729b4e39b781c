// A segment: up to kMaxSegmentEntries sorted entries, packed, with random access.
//
// It is a fixed-size header and a payload:
//
//   tombstones   a bit an entry
//   dead hints   a bit an entry
//   key column   (codec/column.h) a run is a stretch of equal keys
//   TID column   a run is a stretch of consecutive TIDs
//
// A key's number n stands for first_key + n * divisor, or for a decimal (codec/decimal.h). A TID's
// number n stands for row n % rows_per_block of block n / rows_per_block.
#pragma once

#include <cstdint>

#include "codec/column.h"
#include "codec/decimal.h"
#include "codec/key.h"
#include "codec/search.h"

namespace alix {

// A tombstone says that an entry is gone. A dead hint says that no transaction on the primary can
// see its row, which a standby must not rely on.
using Marks = uint8_t;
inline constexpr Marks kTombstone = 1;
inline constexpr Marks kDeadHint = 2;

// Which entries a read wants: those with none of the marks to skip, and all of those required.
struct Filter {
  Marks skipped;
  Marks required;

  constexpr bool accepts(Marks marks) const { return (marks & (skipped | required)) == required; }
};
inline constexpr Filter kAllStored{0, 0};
inline constexpr Filter kUnburied{kTombstone, 0};
inline constexpr Filter kUnmarked{kTombstone | kDeadHint, 0};
inline constexpr Filter kOnlyHinted{kTombstone, kDeadHint};

struct SegmentHeader {
  Key first_key;
  uint64_t divisor;
  Line key_line;
  Line tid_line;
  uint16_t offset;  // Of the payload, from the leaf's first payload.
  uint16_t start;   // The position of the first entry in the leaf.
  uint16_t entries;
  uint16_t rows_per_block;
  ColumnShape key_shape;
  ColumnShape tid_shape;
  uint8_t scale;  // 0 where the divisor applies, or else 32 * KeyKind + decimal places.
  Marks marks;    // The kinds of mark that any entry bears.

  Decimal decimal() const {
    return {static_cast<KeyKind>(scale / 32), static_cast<uint8_t>(scale % 32)};
  }
  void set_decimal(Decimal to) { scale = 32 * static_cast<uint8_t>(to.kind) + to.places; }

  uint32_t bitmap_bytes() const { return packed_bytes(entries, 1); }
  uint32_t bitmap_offset(Marks mark) const { return mark == kTombstone ? 0 : bitmap_bytes(); }
  uint32_t keys_offset() const { return 2 * bitmap_bytes(); }
  uint32_t tids_offset() const { return keys_offset() + column_bytes(key_shape, entries); }
  uint32_t payload_bytes() const { return tids_offset() + column_bytes(tid_shape, entries); }

  // Whether a Segment can read this safely, from payloads that take up so many bytes in all.
  bool is_readable(uint32_t all_payloads) const {
    return entries - 1U < kMaxSegmentEntries && rows_per_block >= 2 && key_shape.width <= 64 &&
           tid_shape.width <= 64 && decimal().places < kPowersOfTen.size() &&
           offset + payload_bytes() <= all_payloads;
  }
};
static_assert(sizeof(SegmentHeader) == 64);

// Reads a segment whose header is_readable(). Neither allocates nor throws.
class Segment {
 public:
  Segment(const SegmentHeader& header, const std::byte* payload)
      : header_(header), payload_(payload) {}

  const SegmentHeader& header() const { return header_; }
  const std::byte* payload() const { return payload_; }
  uint32_t size() const { return header_.entries; }

  Key key(uint32_t position) const { return run_key(keys(), run_of(position)); }

  Tid tid(uint32_t position) const {
    const ColumnReader column = tids();
    const uint32_t run = column.run_of(position);
    const Tid first = column.value(run, [this](uint64_t number) {
      return tid_from(number, number / header_.rows_per_block, header_.rows_per_block);
    });
    return first + position - column.run_start(run);
  }

  Entry entry(uint32_t position) const { return {tid(position), key(position)}; }

  // Starts loading what a read near this run of keys needs.
  [[gnu::always_inline]] void prefetch_near(uint32_t run) const {
    const ColumnReader column = tids();
    keys().prefetch_near(run);
    column.prefetch_near(column.runs() == runs() ? run : run * column.runs() / runs());
    if (header_.marks != 0) prefetch(payload_, run / 8);
  }

  uint32_t runs() const { return keys().runs(); }
  uint32_t run_of(uint32_t position) const { return keys().run_of(position); }

  struct Positions {
    uint32_t first;
    uint32_t last;
  };

  // Where the entries in range lie, searched for from a guessed run of keys. first <= last.
  Positions positions(const Range& range, uint32_t guess) const {
    const ColumnReader column = keys();
    const auto find_run = [&](uint32_t near, auto before) {
      return search_outward(column.runs(), near,
                            [&](uint32_t run) { return before(run_key(column, run)); });
    };
    const uint32_t from = find_run(guess, [low = range.low.key](Key key) { return key < low; });
    const uint32_t to = find_run(from, [high = range.high.key](Key key) { return key <= high; });
    uint32_t first = column.run_start(from);
    uint32_t last = std::max(first, column.run_start(to));
    // TIDs matter only where a bound cuts through a key's entries.
    if (range.low.tid != 0) first = first_from(range.low, {first, last}, 0);
    if (range.high.tid != kNullTid || range.high.key == kMaxKey)
      last = first_from(range.high, {first, last}, size());
    return {first, last};
  }

  // Bit i tells whether entry position + i bears one of these marks, for i below kMarkWord.
  static constexpr uint32_t kMarkWord = 56;
  uint64_t marked_from(uint32_t position, Marks marks) const {
    uint64_t word = 0;
    for (const Marks mark : {kTombstone, kDeadHint}) {
      if ((marks & header_.marks & mark) == 0) continue;
      word |= load<uint64_t>(payload_ + header_.bitmap_offset(mark) + position / 8);
    }
    return (word >> (position % 8)) & low_bits(std::min(kMarkWord, size() - position));
  }

  // Writes the entries from first up to last that pass the filter. Returns how many.
  uint32_t decode(uint32_t first, uint32_t last, Filter filter, Entry* out) const noexcept;

 private:
  bool is_decimal() const { return header_.scale != 0; }

  // Made where they are used, so that they live in registers.
  ColumnReader keys() const {
    return {payload_ + header_.keys_offset(), header_.key_line, header_.key_shape, size()};
  }
  ColumnReader tids() const {
    return {payload_ + header_.tids_offset(), header_.tid_line, header_.tid_shape, size()};
  }

  Key run_key(const ColumnReader& column, uint32_t run) const {
    return column.value(run, [this](uint64_t number) {
      return is_decimal() ? header_.decimal().key(number)
                          : header_.first_key + number * header_.divisor;
    });
  }

  // The first of these positions whose entry is at least bound, searched for from `near` past the
  // first.
  uint32_t first_from(Entry bound, Positions among, uint32_t near) const;

  static Tid tid_from(uint64_t number, uint64_t block, uint64_t rows_per_block) {
    return (block << kOffsetBits) + number - block * rows_per_block;
  }

  void decode_all(uint32_t first, uint32_t last, Entry* out) const;

  const SegmentHeader& header_;
  const std::byte* payload_;
};

}  // namespace alix
