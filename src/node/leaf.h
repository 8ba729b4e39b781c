// A leaf: packed segments in order, plus an unsorted tail.
//
//   NodeHeader
//   model             over the packed entries' keys
//   payloads          of the segments (codec/segment.h)
//   tail              (node/tail.h) grows up to the page's `lower`
//   free space
//   segment headers   from the end of the page down to its `upper`
//
// Sealing the tail into a new segment moves nothing that is already there.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "codec/segment.h"
#include "node/page.h"
#include "node/tail.h"

namespace alix {

inline constexpr uint32_t kMaxLeafEntries = 20480;
inline constexpr uint32_t kMaxSegments = kPageBytes / sizeof(SegmentHeader);

// One read() returns at most its limit plus kMaxTailEntries entries, and never more than this.
inline constexpr uint32_t kMaxReadLimit = 512;
inline constexpr uint32_t kMaxReadEntries = kMaxReadLimit + kMaxTailEntries;

// Where a key would lie among `count` that are evenly spread from first to last: at most count.
inline uint32_t interpolate(Key key, Key first, Key last, uint32_t count) {
  if (key <= first) return 0;
  if (key >= last) return count;
  const auto half = [](Key distance) {
    return static_cast<float>(static_cast<int64_t>(distance / 2));
  };
  return static_cast<uint32_t>(half(key - first) / (half(last - first) + 0.5F) *
                               static_cast<float>(count));
}

struct ReadOptions {
  bool backward = false;
  Filter filter = kUnburied;
  uint32_t limit = kMaxReadLimit;  // On packed entries; 1 to kMaxReadLimit.
};

// Reads a leaf that is_readable(). Neither allocates nor throws. Segments are checked as they are
// reached: an empty optional means that the page is damaged.
class Leaf {
 public:
  explicit Leaf(const Page& page) : page_(page), header_(page.header) {}

  bool is_readable() const {
    return header_.frame.upper <= kPageBytes && header_.items <= kMaxLeafEntries &&
           is_well_formed(page_.model()) && payloads_offset() <= header_.tail_offset &&
           tail().is_readable();
  }

  const Page& page() const { return page_; }
  Tail tail() const { return Tail(page_); }
  uint32_t segments() const { return (kPageBytes - header_.frame.upper) / sizeof(SegmentHeader); }
  uint32_t payloads_offset() const { return sizeof(NodeHeader) + header_.model_bytes; }
  uint32_t payload_bytes() const { return header_.tail_offset - payloads_offset(); }
  // What the packed entries take, with their segment headers.
  uint32_t packed_bytes() const { return payload_bytes() + kPageBytes - header_.frame.upper; }

  static constexpr uint32_t segment_header_offset(uint32_t index) {
    return kPageBytes - (index + 1) * static_cast<uint32_t>(sizeof(SegmentHeader));
  }
  const SegmentHeader& segment_header(uint32_t index) const {
    return *reinterpret_cast<const SegmentHeader*>(page_.bytes() + segment_header_offset(index));
  }
  std::optional<Segment> segment(uint32_t index) const {
    const SegmentHeader& header = segment_header(index);
    if (!header.is_readable(payload_bytes())) return std::nullopt;
    return Segment(header, page_.bytes() + payloads_offset() + header.offset);
  }

  // Writes the next entries of `rest` in the order of travel, and takes the part that it has
  // covered off `rest`, whose starting end lies within the fences. That part is never empty, but
  // may hold no entry. Returns how many it wrote.
  std::optional<uint32_t> read(Range& rest, const ReadOptions& options, Entry* out) const noexcept;

  // Starts loading what a read() from this key on will need.
  void prefetch_key(Key key) const noexcept;

  // Writes all entries that pass the filter, ascending. Returns how many.
  using AllEntries = std::array<Entry, kMaxLeafEntries + kMaxReadEntries>;
  std::optional<uint32_t> read_all(Filter filter, AllEntries& out) const noexcept;

  // How many entries bear one of the marks, and how many there are in all, marked or not.
  uint32_t count_marked(Marks marks) const noexcept;
  uint32_t size() const { return header_.items + tail().size(); }

 private:
  std::optional<uint32_t> read_packed(Range& part, const ReadOptions& options, Entry* out) const;
  uint32_t find_segment(Entry target, uint32_t predicted) const;
  uint32_t guess_run(uint32_t index, const Segment& segment, Key key, uint32_t predicted) const;
  Entry first_entry(uint32_t index) const;

  const Page& page_;
  const NodeHeader& header_;
};

// Merges sorted `extra` into the `count` sorted entries at `entries`, which has room for both.
void merge_into(Entry* entries, uint32_t count, std::span<const Entry> extra) noexcept;

}  // namespace alix
