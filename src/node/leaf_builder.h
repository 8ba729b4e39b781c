// Writes a leaf in the format of node/leaf.h, from entries and from segments of other leaves.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/segment_writer.h"
#include "node/leaf.h"

namespace alix {

// What segments and their headers may take so that any model still fits.
inline constexpr uint32_t kMaxPackedBytes =
    kPageBytes - sizeof(NodeHeader) - kMaxModelBytes - kPrintVector;

struct LeafBudget {
  uint32_t bytes;
  uint32_t entries;
};

inline uint32_t leaf_capacity(const NodePolicy& policy) {
  return std::min(kMaxLeafEntries, policy.max_items);
}

// What a build, or a run of appends, leaves in a leaf.
LeafBudget filled_leaf(const NodePolicy& policy) noexcept;

// Neither allocates nor throws.
class LeafBuilder {
 public:
  LeafBuilder(const NodePolicy& policy, LeafBudget budget)
      : policy_(policy), budget_(budget), writer_(policy.kind) {}

  uint32_t size() const { return size_; }

  // Packs one segment from the front of these sorted entries, which follow all that came before.
  // Returns how many it took: 0 when the budget is used up, but never for an empty leaf.
  uint32_t add_segment(std::span<const Entry> entries) noexcept;

  // Adds a segment as it is, with its marks. False if the budget does not allow it.
  bool copy_segment(const Segment& segment) noexcept;

  // From now on segments have a fixed length, which bounds their bytes whatever the keys.
  void use_fixed_segments() { fixed_segments_ = true; }

  // Makes the next segment as long as suits entries that pack like this one's.
  void expect_like(const SegmentHeader& header) noexcept;

  // Writes the leaf, with an empty tail, and starts the next. For `replaced`, see set_model().
  void finish(Page& page, const Range& fences, const Page* replaced = nullptr) noexcept;

  // The same, but with the model of `original` and a tail as large as the page allows.
  void finish_like(Page& page, const Range& fences, const Page& original) noexcept;

 private:
  uint32_t room() const;
  Segment segment(uint32_t index) const;
  void add(SegmentHeader header);
  void write(Page& page, uint32_t max_entries);

  const NodePolicy& policy_;
  LeafBudget budget_;
  SegmentWriter writer_;
  uint32_t window_ = kUsualSegment;
  bool fixed_segments_ = false;
  uint32_t size_ = 0;
  uint32_t segments_ = 0;
  uint32_t payload_bytes_ = 0;
  std::array<SegmentHeader, kMaxSegments> headers_;
  std::array<std::byte, kPageBytes + kPackingSlack> payloads_;
};

}  // namespace alix
