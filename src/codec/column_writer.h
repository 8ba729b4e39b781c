// Plans and writes a column in the format of codec/column.h.
#pragma once

#include <array>
#include <cstdint>

#include "codec/column.h"

namespace alix {

inline constexpr uint32_t kMaxPatches = 64;

// One way to store a column. Fill numbers, runs and patches, then fit_line(); bytes() is the cost.
struct ColumnPlan {
  uint32_t entries;
  ColumnShape shape;
  Line line;
  std::array<uint64_t, kMaxSegmentEntries> numbers;
  std::array<uint16_t, kMaxSegmentEntries> run_starts;
  std::array<uint16_t, kMaxPatches> patched_runs;
  std::array<uint64_t, kMaxPatches> patch_values;

  void reset(uint32_t entry_count, uint32_t run_count = 0) {
    entries = entry_count;
    shape = {0, static_cast<uint8_t>(run_count), 0};
  }
  uint32_t runs() const { return shape.runs != 0 ? shape.runs : entries; }
  uint32_t run_start(uint32_t run) const { return shape.runs != 0 ? run_starts[run] : run; }
  uint32_t bytes() const { return column_bytes(shape, entries); }

  // Stores a run's value whole. Runs come in ascending order. False if there are too many.
  bool patch(uint32_t run, uint64_t value) noexcept;

  // Sets line and width: the narrower of a flat line and one that follows the numbers.
  void fit_line() noexcept;

  // Writes bytes() bytes, may spoil kPackingSlack more, and returns the column's end.
  std::byte* write(std::byte* out) const noexcept;
};

}  // namespace alix
