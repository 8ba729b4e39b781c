// Chooses where a segment ends and how it is encoded, and writes it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/column_writer.h"
#include "codec/segment.h"

namespace alix {

// How many of these sorted entries belong in one segment: all of them, unless an outlier, a wide
// gap, the start of the NULLs or the edge of a long run of duplicates would widen its neighbours.
// Any half of the segment packs no larger than kUsualSegment entries of full width do.
uint32_t natural_length(std::span<const Entry> entries) noexcept;

class SegmentWriter {
 public:
  explicit SegmentWriter(KeyKind kind) : kind_(kind) {}

  // Finds the smallest encoding of 1 to kMaxSegmentEntries sorted entries. Its offset is 0.
  const SegmentHeader& plan(std::span<const Entry> entries) noexcept;

  // Writes the planned payload, and may spoil kPackingSlack more bytes.
  void write(std::byte* payload) const noexcept;

 private:
  // The best plan so far, and room to try another.
  class Contest {
   public:
    ColumnPlan& best() { return plans_[best_]; }
    const ColumnPlan& best() const { return plans_[best_]; }
    ColumnPlan& challenger() { return plans_[1 - best_]; }
    bool challenge();

   private:
    std::array<ColumnPlan, 2> plans_;
    size_t best_ = 0;
  };

  void plan_keys(std::span<const Entry> entries);
  void try_decimal_keys(std::span<const Entry> entries);
  void plan_tids(std::span<const Entry> entries);
  void try_tid_runs(std::span<const Entry> entries);
  void try_tid_patches(std::span<const Entry> entries);

  KeyKind kind_;
  SegmentHeader header_;
  Contest keys_;
  Contest tids_;
};

}  // namespace alix
