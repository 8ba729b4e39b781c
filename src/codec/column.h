// A column: a segment's keys or its TIDs, as a line plus bit-packed residuals.
//
// Where it pays, entries are grouped into runs and only each run's first value is stored; without
// runs every entry is a run of its own. A value that does not suit the line is a patch, stored
// whole. The bytes, with indexes as wide as the segment's last position:
//
//   run starts     [runs]     packed indexes
//   patched runs   [patches]  packed indexes, ascending
//   patch values   [patches]  8 bytes each
//   residuals      [runs, or entries if there are none]  packed, `width` bits each
//
// The number of run r is base + (slope * r >> kSlopeBits) + residual[r], modulo 2^64.
#pragma once

#include <algorithm>
#include <cstdint>

#include "codec/bits.h"
#include "codec/search.h"

namespace alix {

// Doubling a segment halves its header's share, but widens residuals and lengthens the search,
// unless the entries keep to a line.
inline constexpr uint32_t kUsualSegment = 256;
inline constexpr uint32_t kLongSegment = 512;
inline constexpr uint32_t kMaxSegmentEntries = 1024;
inline constexpr uint32_t kMaxRuns = 255;
inline constexpr unsigned kSlopeBits = 10;
// Numbers that span more bits get a flat line, since slope times run could overflow.
inline constexpr unsigned kMaxSlopedWidth = 62 - kSlopeBits;
// Values that stay within so many runs' rise of a line are taken for jitter around it.
inline constexpr uint32_t kJitterRuns = 4;

struct Line {
  uint64_t base;
  int64_t slope;

  constexpr uint64_t at(uint32_t run) const {
    const auto rise = static_cast<int64_t>(static_cast<uint64_t>(slope) * run);
    return base + static_cast<uint64_t>(rise >> kSlopeBits);
  }

  // Whether residuals this wide stay within what the line rises in so many runs.
  constexpr bool is_within(unsigned width, uint32_t runs) const {
    return slope > 0 && low_bits(width) / runs <= static_cast<uint64_t>(slope) >> kSlopeBits;
  }
};

struct ColumnShape {
  uint8_t width;
  uint8_t runs;
  uint8_t patches;
};

constexpr unsigned index_width(uint32_t entries) { return packed_width(entries - 1); }

// The bytes that come before the residuals.
constexpr uint32_t column_prefix_bytes(ColumnShape shape, uint32_t entries) {
  if ((shape.runs | shape.patches) == 0) return 0;
  const unsigned width = index_width(entries);
  return packed_bytes(shape.runs, width) + packed_bytes(shape.patches, width) + 8 * shape.patches;
}

constexpr uint32_t column_bytes(ColumnShape shape, uint32_t entries) {
  return column_prefix_bytes(shape, entries) +
         packed_bytes(shape.runs != 0 ? shape.runs : entries, shape.width);
}

// Whatever the bytes hold, a reader stays within column_bytes() plus kPackingSlack.
class ColumnReader {
 public:
  ColumnReader(const std::byte* bytes, Line line, ColumnShape shape, uint32_t entries)
      : bytes_(bytes),
        residuals_(bytes + column_prefix_bytes(shape, entries)),
        line_(line),
        shape_(shape),
        entries_(entries) {}

  bool has_runs() const { return shape_.runs != 0; }
  uint32_t runs() const { return has_runs() ? shape_.runs : entries_; }

  // The position of a run's first entry; past the last run, the number of entries.
  uint32_t run_start(uint32_t run) const {
    if (!has_runs()) return run;
    return run < shape_.runs ? std::min(index(bytes_, run), entries_) : entries_;
  }

  uint32_t run_of(uint32_t position) const {
    return has_runs() ? std::max(count_below(bytes_, shape_.runs, position + 1), 1U) - 1 : position;
  }

  // A run's value: its patch, or else what convert makes of its number.
  template <typename Convert>
  uint64_t value(uint32_t run, Convert convert) const {
    if (shape_.patches != 0) [[unlikely]] {
      const uint32_t patch = count_below(patched_runs(), shape_.patches, run);
      if (patch < shape_.patches && index(patched_runs(), patch) == run) return patch_value(patch);
    }
    return convert(number(run));
  }

  // Calls put(i, value) for positions first + i up to last. Values grow by step within a run.
  template <typename Convert, typename Put>
  void decode(uint32_t first, uint32_t last, uint64_t step, Convert convert, Put put) const {
    if (has_runs()) {
      uint32_t position = first;
      for (uint32_t run = run_of(first); position < last; ++run) {
        const uint64_t origin = value(run, convert) - step * run_start(run);
        const uint32_t end = std::min(run_start(run + 1), last);
        for (; position < end; ++position) put(position - first, origin + step * position);
      }
      return;
    }
    const ColumnReader local = *this;  // Stays in registers, whatever put() writes to.
    for (uint32_t run = first; run < last; ++run) put(run - first, convert(local.number(run)));
    for (uint32_t patch = 0; patch < shape_.patches; ++patch) {
      const uint32_t run = index(patched_runs(), patch);
      if (run >= first && run < last) put(run - first, patch_value(patch));
    }
  }

  // Starts loading what a read near this run needs.
  [[gnu::always_inline]] void prefetch_near(uint32_t run) const {
    const ptrdiff_t at = run * shape_.width / 8;
    prefetch(residuals_, at - 5 * shape_.width / 4);
    prefetch(residuals_, at);
    prefetch(residuals_, at + 5 * shape_.width / 4);
    if (has_runs()) prefetch(bytes_, run);
  }

 private:
  uint64_t number(uint32_t run) const {
    return line_.at(run) + unpack(residuals_, run, shape_.width);
  }

  uint32_t index(const std::byte* array, uint32_t at) const {
    return static_cast<uint32_t>(unpack(array, at, index_width(entries_)));
  }

  // How many of an ascending array's indexes are below bound.
  uint32_t count_below(const std::byte* array, uint32_t length, uint32_t bound) const {
    return bisect(0, length, [&](uint32_t at) { return index(array, at) < bound; });
  }

  const std::byte* patched_runs() const {
    return bytes_ + packed_bytes(shape_.runs, index_width(entries_));
  }

  uint64_t patch_value(uint32_t patch) const {
    return load<uint64_t>(residuals_ - size_t{8} * (shape_.patches - patch));
  }

  const std::byte* bytes_;
  const std::byte* residuals_;
  Line line_;
  ColumnShape shape_;
  uint32_t entries_;
};

}  // namespace alix
