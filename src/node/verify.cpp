#include "node/verify.h"

#include <algorithm>

#include "node/inner.h"

namespace alix {
namespace {

const char* find_inner_damage(const Page& page) {
  const Inner node(page);
  if (!node.is_readable()) return "The node's size or model is malformed.";
  if (page.header.frame.lower != kChildrenOffset + node.size() * kChildBytes ||
      page.header.frame.upper != kPageBytes) {
    return "The node's free space does not match its children.";
  }
  if (node.low(0) != page.header.fences.low)
    return "The first child does not start at the low fence.";
  for (uint32_t slot = 0; slot < node.size(); ++slot) {
    if (node.fences(slot).empty()) return "The children's fences are out of order.";
  }
  return nullptr;
}

const char* find_segment_damage(const Leaf& leaf, Leaf::AllEntries& scratch) {
  const NodeHeader& header = leaf.page().header;
  uint32_t position = 0;
  uint32_t offset = 0;
  Entry floor = header.fences.low;
  for (uint32_t index = 0; index < leaf.segments(); ++index) {
    const std::optional<Segment> segment = leaf.segment(index);
    if (!segment || segment->header().start != position || segment->header().offset != offset) {
      return "A segment's header is malformed.";
    }
    segment->decode(0, segment->size(), kAllStored, scratch.data());
    if (scratch[0].key != segment->header().first_key) return "A segment's first key is wrong.";
    if (segment->positions(kEverything, 0).first != 0) return "A segment's runs are malformed.";
    for (uint32_t at = 0; at < segment->size(); ++at) {
      if (scratch[at] < floor || scratch[at] >= header.fences.high) {
        return "A segment's entries are out of order or outside the fences.";
      }
      if (scratch[at] != segment->entry(at) || scratch[at].tid >= kTidEnd) {
        return "A segment's encoding is inconsistent.";
      }
      floor = scratch[at].next();
    }
    for (const Marks mark : {kTombstone, kDeadHint}) {
      const std::span bitmap(segment->payload() + segment->header().bitmap_offset(mark),
                             segment->header().bitmap_bytes());
      const bool any = std::ranges::any_of(bitmap, [](std::byte b) { return b != std::byte{0}; });
      if (any != ((segment->header().marks & mark) != 0))
        return "A segment's marks are inconsistent.";
    }
    position += segment->size();
    offset += segment->header().payload_bytes();
  }
  if (position != header.items || offset != leaf.payload_bytes() ||
      header.frame.upper % sizeof(SegmentHeader) != 0 ||
      (position > 0 &&
       (header.first_key != leaf.segment_header(0).first_key || header.last_key != floor.key))) {
    return "The leaf's header does not match its segments.";
  }
  return nullptr;
}

const char* find_leaf_damage(const Page& page, Leaf::AllEntries& scratch) {
  const Leaf leaf(page);
  if (!leaf.is_readable()) return "The leaf's layout or model is malformed.";
  if (const char* damage = find_segment_damage(leaf, scratch)) return damage;

  const Tail tail = leaf.tail();
  if (tail.slot_offset(tail.size()) != page.header.frame.lower)
    return "The tail ends in mid-entry.";
  for (uint32_t slot = 0; slot < tail.size(); ++slot) {
    if (!page.header.fences.contains(tail.entry(slot)))
      return "A tail entry is outside the fences.";
    if (tail.stored_print(slot) != tail.print(tail.entry(slot).key)) {
      return "A tail entry's print does not match its key.";
    }
  }

  const std::span entries(scratch.data(), leaf.read_all(kUnburied, scratch).value_or(0));
  if (std::adjacent_find(entries.begin(), entries.end()) != entries.end()) {
    return "An entry is stored twice.";
  }
  for (const Entry& entry : entries) {
    if (entry.is_null() && entry.key != kMaxKey) return "A NULL entry has a key.";
  }
  return nullptr;
}

// Takes a node's keys in order.
class ErrorMeter {
 public:
  ErrorMeter(const Page& page, uint32_t count) : model_(page.model()), count_(count) {}

  void add(Key key) {
    if (position_ == 0 || key != key_) {
      const uint32_t predicted = predict(model_, key, count_);
      error_ = std::max(predicted, position_) - std::min(predicted, position_);
      key_ = key;
    }
    sum_ += error_;
    max_ = std::max(max_, error_);
    ++position_;
  }

  NodeSummary summary(uint32_t entries) const {
    return {entries, count_, count_ > 0 ? static_cast<double>(sum_) / count_ : 0, max_};
  }

 private:
  ModelView model_;
  uint32_t count_;
  uint32_t position_ = 0;
  Key key_ = 0;
  uint32_t error_ = 0;
  uint32_t max_ = 0;
  uint64_t sum_ = 0;
};

}  // namespace

const char* find_damage(const Page& page, Leaf::AllEntries& scratch) noexcept {
  if (page.header.fences.empty() || page.header.fences.high > kEndEntry) {
    return "The fences are out of order.";
  }
  return page.header.level == 0 ? find_leaf_damage(page, scratch) : find_inner_damage(page);
}

NodeSummary summarize(const Page& page) noexcept {
  if (page.header.level > 0) {
    const Inner node(page);
    ErrorMeter meter(page, node.size() - 1);
    for (uint32_t slot = 1; slot < node.size(); ++slot) meter.add(node.low(slot).key);
    return meter.summary(node.size());
  }
  const Leaf leaf(page);
  ErrorMeter meter(page, page.header.items);
  std::array<Entry, kMaxSegmentEntries> entries;
  for (uint32_t index = 0; index < leaf.segments(); ++index) {
    const std::optional<Segment> segment = leaf.segment(index);
    const uint32_t count =
        segment ? segment->decode(0, segment->size(), kAllStored, entries.data()) : 0;
    for (uint32_t at = 0; at < count; ++at) meter.add(entries[at].key);
  }
  return meter.summary(leaf.size() - leaf.count_marked(kTombstone));
}

}  // namespace alix
