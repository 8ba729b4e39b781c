#include "node/leaf_builder.h"

#include <algorithm>
#include <cstring>

namespace alix {
namespace {

// A leaf's last few bytes are not worth a header.
constexpr uint32_t kShortestFiller = 16;

// A full window, unless that would leave a stub.
uint32_t segment_length(uint32_t available, uint32_t window) {
  if (available <= (window == kUsualSegment ? window + window / 4 : window)) return available;
  return available < window + window / 4 ? available / 2 : window;
}

}  // namespace

LeafBudget filled_leaf(const NodePolicy& policy) noexcept {
  const uint32_t bytes = (kPageBytes - sizeof(NodeHeader)) * policy.fill_percent / 100;
  return {std::min(bytes, kMaxPackedBytes),
          std::max(leaf_capacity(policy) * policy.fill_percent / 100, 1U)};
}

void LeafBuilder::expect_like(const SegmentHeader& header) noexcept {
  const ColumnShape tids = header.tid_shape;
  const bool is_jitter = header.key_line.is_within(header.key_shape.width, kJitterRuns) &&
                         tids.patches == 0 && tids.runs <= header.entries / 16 && tids.width <= 8;
  if (header.payload_bytes() < header.entries) {
    window_ = kLongSegment;
  } else if (header.entries >= kShortestFiller) {
    window_ = is_jitter ? kMaxSegmentEntries : kUsualSegment;
  }
}

// For the next segment's payload.
uint32_t LeafBuilder::room() const {
  const uint32_t used = payload_bytes_ + (segments_ + 1) * sizeof(SegmentHeader);
  return budget_.bytes - std::min(budget_.bytes, used);
}

Segment LeafBuilder::segment(uint32_t index) const {
  return {headers_[index], payloads_.data() + headers_[index].offset};
}

void LeafBuilder::add(SegmentHeader header) {
  header.offset = static_cast<uint16_t>(payload_bytes_);
  header.start = static_cast<uint16_t>(size_);
  headers_[segments_++] = header;
  payload_bytes_ += header.payload_bytes();
  size_ += header.entries;
  expect_like(header);
}

uint32_t LeafBuilder::add_segment(std::span<const Entry> entries) noexcept {
  const auto available =
      static_cast<uint32_t>(std::min<size_t>(entries.size(), budget_.entries - size_));
  if (available == 0 || room() == 0) return 0;
  uint32_t length = segment_length(available, window_);
  // Where the leaf's entries so far say that fewer will fit, do not plan more than that.
  if (size_ >= kUsualSegment) {
    length = std::min(length, room() * size_ / payload_bytes_ * 33 / 32 + kShortestFiller);
  }
  if (!fixed_segments_) length = natural_length(entries.first(length));

  for (;;) {
    const SegmentHeader& header = writer_.plan(entries.first(length));
    if (header.payload_bytes() <= room()) {
      writer_.write(payloads_.data() + payload_bytes_);
      add(header);
      return length;
    }
    length = std::max(length * room() / header.payload_bytes(), size_ == 0 ? 1U : 0U);
    if (length < kShortestFiller && size_ > 0) return 0;
  }
}

bool LeafBuilder::copy_segment(const Segment& segment) noexcept {
  const uint32_t bytes = segment.header().payload_bytes();
  if (bytes > room() || size_ + segment.size() > budget_.entries) return false;
  std::memcpy(payloads_.data() + payload_bytes_, segment.payload(), bytes);
  add(segment.header());
  return true;
}

void LeafBuilder::finish(Page& page, const Range& fences, const Page* replaced) noexcept {
  const uint32_t sample_size = std::min(size_, kMaxSampleKeys);
  std::array<Key, kMaxSampleKeys> keys;
  for (uint32_t index = 0, i = 0; i < sample_size; ++index) {
    const Segment from = segment(index);
    for (; i < sample_size; ++i) {
      const uint32_t position = sample_position(i, sample_size, size_) - from.header().start;
      if (position >= from.size()) break;
      keys[i] = from.key(position);
    }
  }
  start_page(page, 0, fences);
  set_model(page, {keys.data(), sample_size}, size_, policy_.leaf, replaced);
  write(page, leaf_capacity(policy_));
}

void LeafBuilder::finish_like(Page& page, const Range& fences, const Page& original) noexcept {
  start_page(page, 0, fences);
  copy_model(page, original);
  write(page, kMaxLeafEntries);
}

void LeafBuilder::write(Page& page, uint32_t max_entries) {
  NodeHeader& header = page.header;
  header.items = static_cast<uint16_t>(size_);
  header.first_key = size_ > 0 ? headers_[0].first_key : header.fences.low.key;
  header.last_key = size_ > 0 ? segment(segments_ - 1).key(headers_[segments_ - 1].entries - 1U)
                              : header.fences.high.key;
  for (uint32_t index = 0; index < segments_; ++index) {
    header.frame.upper = static_cast<uint16_t>(Leaf::segment_header_offset(index));
    store(page.bytes() + header.frame.upper, headers_[index]);
  }
  const uint32_t payloads = Leaf(page).payloads_offset();
  std::memcpy(page.bytes() + payloads, payloads_.data(), payload_bytes_);
  start_tail(page, payloads + payload_bytes_, max_entries - std::min(max_entries, size_));
  size_ = segments_ = payload_bytes_ = 0;
}

}  // namespace alix
