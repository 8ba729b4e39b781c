#include "node/leaf_rewrite.h"

#include <algorithm>
#include <array>

#include "node/leaf_builder.h"

namespace alix {
namespace {

// A repack that leaves less for the tail would be followed too soon by the next, each logging a
// whole page.
constexpr uint32_t kMinTailBytes = 600;

// Shorter segments are re-encoded whenever their leaf is, to join their neighbours.
constexpr uint32_t kStubEntries = 96;

// Feeds parts of leaves to a builder.
class Repacker {
 public:
  Repacker(const NodePolicy& policy, LeafBudget budget) : builder_(policy, budget) {}

  LeafBuilder& builder() { return builder_; }

  // Takes the leaf's packed entries in `part`, along with these sorted ones from its tail.
  void take(const Leaf& leaf, const Range& part, std::span<const Entry> recent, bool keep_whole) {
    if (leaf.segments() > 0) builder_.expect_like(leaf.segment_header(0));
    for (uint32_t index = 0; index < leaf.segments() && state_ == Rewrite::kDone; ++index) {
      const std::optional<Segment> segment = leaf.segment(index);
      if (!segment) {
        state_ = Rewrite::kDamaged;
        return;
      }
      const Entry last = segment->entry(segment->size() - 1);
      if (last < part.low || segment->entry(0) >= part.high) continue;
      // Appended entries start a segment of their own, unless a header would outweigh them.
      const bool takes_rest = index + 1 == leaf.segments() && segment->size() < kLongSegment &&
                              segment->header().payload_bytes() < segment->size();
      const std::span<const Entry> own(
          recent.begin(),
          takes_rest ? recent.end() : std::upper_bound(recent.begin(), recent.end(), last));
      recent = recent.subspan(own.size());

      const bool is_whole = part.contains(segment->entry(0)) && part.contains(last);
      const bool is_settled = own.empty() && (segment->header().marks & kTombstone) == 0 &&
                              segment->size() >= kStubEntries;
      if (is_whole && (is_settled || keep_whole)) {
        flush(0);
        if (state_ == Rewrite::kDone && !builder_.copy_segment(*segment)) state_ = Rewrite::kNoRoom;
      } else {
        const auto [from, to] =
            is_whole ? Segment::Positions{0, segment->size()} : segment->positions(part, 0);
        add(segment->decode(from, to, kUnburied, pending_.data() + pending_size_), own);
      }
    }
    if (state_ == Rewrite::kDone) add(0, recent);
  }

  // Takes all of the leaf's entries in `part`.
  void take(const Leaf& leaf, const Range& part) {
    std::array<Entry, kMaxTailEntries> recent;
    take(leaf, part, {recent.data(), leaf.tail().collect(part, kUnburied, recent.data())}, false);
  }

  Rewrite finish() {
    flush(0);
    return state_;
  }

 private:
  static constexpr uint32_t kLookahead = kMaxSegmentEntries + kMaxSegmentEntries / 4;

  // Accepts `decoded` entries just written behind the pending ones, and merges `recent` in.
  void add(uint32_t decoded, std::span<const Entry> recent) {
    const uint32_t checked = std::max(pending_size_, 1U) - 1;
    merge_into(pending_.data() + pending_size_, decoded, recent);
    pending_size_ += decoded + recent.size();
    // The encoder relies on order.
    if (!std::is_sorted(pending_.begin() + checked, pending_.begin() + pending_size_))
      state_ = Rewrite::kDamaged;
    flush(kLookahead);
  }

  void flush(uint32_t keep) {
    std::span<const Entry> rest(pending_.data(), pending_size_);
    while (rest.size() > keep && state_ == Rewrite::kDone) {
      const uint32_t taken = builder_.add_segment(rest);
      if (taken == 0) state_ = Rewrite::kNoRoom;
      rest = rest.subspan(taken);
    }
    if (rest.size() != pending_size_) std::copy(rest.begin(), rest.end(), pending_.begin());
    pending_size_ = rest.size();
  }

  LeafBuilder builder_;
  Rewrite state_ = Rewrite::kDone;
  uint32_t pending_size_ = 0;
  std::array<Entry, kLookahead + kMaxSegmentEntries + kMaxTailEntries> pending_;
};

// Whether the latest entries lie beyond the packed ones.
bool is_appended_to(const Leaf& leaf) {
  const Tail tail = leaf.tail();
  const auto is_beyond = [&](uint32_t slot) {
    return tail.entry(slot).key > leaf.page().header.last_key;
  };
  return !tail.empty() && is_beyond(tail.size() / 2) && is_beyond(tail.size() - 1);
}

LeafBudget repacked_leaf(const NodePolicy& policy) {
  const uint32_t capacity = leaf_capacity(policy);
  return {kPageBytes - sizeof(NodeHeader) - kMinTailBytes,
          capacity - std::clamp(capacity / 8, 1U, kMaxTailEntries)};
}

Rewrite pack_part(const Leaf& leaf, const Range& part, NodePolicy policy, Page& to) {
  const Range& fences = leaf.page().header.fences;
  const bool is_whole = part == fences;
  // Appends outgrow any model at once, so advice can wait for the split that completes the leaf.
  if (part.high == fences.high && is_appended_to(leaf) &&
      policy.leaf.selection == Selection::kAdvised) {
    policy.leaf = {{}, Selection::kForced, Family::kLinear};
  }
  Repacker repacker(
      policy, is_whole ? repacked_leaf(policy) : LeafBudget{kMaxPackedBytes, kMaxLeafEntries});
  repacker.take(leaf, part);
  const Rewrite result = repacker.finish();
  if (result == Rewrite::kDone)
    repacker.builder().finish(to, part, is_whole ? &leaf.page() : nullptr);
  return result;
}

// Moves a part's segments and tail without merging them. Where no segment straddles the part's
// edge the result is a subset of the leaf's bytes. Otherwise the leaf has one segment, and half of
// that fits beside a whole tail: see natural_length().
bool copy_part(const Leaf& leaf, const Range& part, const NodePolicy& policy, Page& to) {
  Repacker repacker(policy, {kPageBytes - leaf.payloads_offset() - kPrintVector, kMaxLeafEntries});
  repacker.builder().use_fixed_segments();
  repacker.take(leaf, part, {}, true);
  if (repacker.finish() != Rewrite::kDone) return false;
  repacker.builder().finish_like(to, part, leaf.page());
  std::array<Entry, kMaxTailEntries> recent;
  for (const Entry& entry :
       std::span(recent.data(), leaf.tail().collect(part, kUnburied, recent.data()))) {
    if (Tail(to).full()) return false;
    append_to_tail(to, entry);
  }
  return true;
}

// A fence that gives both sides some of the sorted entries, of which there are at least two.
Entry choose_fence(const Leaf& leaf, std::span<const Entry> entries, const NodePolicy& policy) {
  const auto count = static_cast<uint32_t>(entries.size());
  // Evenly spread inserts would fill all leaves at once, and leave all half empty at once. A little
  // noise in the split point spreads them out.
  const uint64_t noise = ((entries[0].key ^ entries[count / 2].tid) * 0x9E3779B97F4A7C15) >> 57;
  auto cut = static_cast<uint32_t>(count * (448 + noise) / 1024);

  // Where recent entries crowd at one end, more will follow there: leave the other side full.
  std::array<Entry, kMaxTailEntries> recent;
  const uint32_t recents = leaf.tail().collect(kEverything, kUnburied, recent.data());
  bool grows_left = false;
  if (recents > 0 && recents < count / 2) {
    const auto rank = [&](Entry entry) {
      return bisect(0, count, [&](uint32_t i) { return entries[i] < entry; });
    };
    const LeafBudget filled = filled_leaf(policy);
    const uint32_t kept =
        std::min({count - recents, filled.entries,
                  count * filled.bytes / std::max(estimate_load(leaf).bytes, 1U)});
    const uint32_t edge = recents + count / 16;
    grows_left = rank(recent[recents - 1 - recents / 4]) < edge;
    if (grows_left) cut = count - kept;
    if (rank(recent[recents / 4]) + edge >= count) cut = kept;
  }
  cut = std::clamp(cut, 1U, count - 1);

  // Prefer a nearby place between distinct keys, so that a key's entries stay on one leaf.
  for (uint32_t step = 0; step <= count / 16; ++step) {
    for (const uint32_t at : {cut - step, cut + step}) {
      if (at - 1 >= count - 1 || entries[at - 1].key == entries[at].key) continue;
      return grows_left ? Entry{0, entries[at].key} : fence_after(entries[at - 1], entries[at]);
    }
  }
  return entries[cut];
}

}  // namespace

LeafLoad estimate_load(const Leaf& leaf) noexcept {
  const uint32_t packed = leaf.page().header.items;
  const uint32_t entries = leaf.size() - std::min(leaf.size(), leaf.count_marked(kTombstone));
  if (packed < kStubEntries) return {entries * leaf.tail().slot_bytes(), entries};
  return {leaf.packed_bytes() * entries / packed, entries};
}

bool are_sparse(LeafLoad left, LeafLoad right, const NodePolicy& policy) noexcept {
  const LeafBudget filled = filled_leaf(policy);
  return left.entries == 0 || right.entries == 0 ||
         (left.bytes + right.bytes <= filled.bytes * 7 / 8 &&
          left.entries + right.entries <= filled.entries * 7 / 8);
}

Rewrite repack_leaf(const Page& from, const NodePolicy& policy, Page& to) noexcept {
  const Leaf leaf(from);
  const LeafLoad load = estimate_load(leaf);
  const LeafBudget budget = repacked_leaf(policy);
  if (load.entries > budget.entries || load.bytes > budget.bytes) return Rewrite::kNoRoom;
  return pack_part(leaf, from.header.fences, policy, to);
}

Rewrite merge_leaves(const Page& left, const Page& right, const NodePolicy& policy,
                     Page& to) noexcept {
  Repacker repacker(policy, {kMaxPackedBytes, kMaxLeafEntries});
  repacker.take(Leaf(left), left.header.fences);
  repacker.take(Leaf(right), right.header.fences);
  const Rewrite result = repacker.finish();
  if (result == Rewrite::kDone) {
    repacker.builder().finish(to, {left.header.fences.low, right.header.fences.high});
  }
  return result;
}

bool split_leaf(const Page& from, const NodePolicy& policy, Leaf::AllEntries& scratch,
                Halves& to) noexcept {
  const Leaf leaf(from);
  const Range& fences = from.header.fences;
  const std::span<const Entry> entries(scratch.data(),
                                       leaf.read_all(kUnburied, scratch).value_or(0));
  if (entries.size() < 2 || !std::is_sorted(entries.begin(), entries.end()) ||
      !fences.contains(entries.front()) || !fences.contains(entries.back())) {
    return false;
  }

  const auto split_at = [&](Entry fence, auto write_part) {
    return fences.low < fence && fence < fences.high &&
           write_part(Range{fences.low, fence}, to.left) &&
           write_part(Range{fence, fences.high}, to.right);
  };
  const auto pack = [&](const Range& part, Page& page) {
    return pack_part(leaf, part, policy, page) == Rewrite::kDone;
  };
  if (split_at(choose_fence(leaf, entries, policy), pack)) return true;

  // The tail's entries have widened the segments past two pages.
  const std::optional<Segment> middle =
      leaf.segments() > 0 ? leaf.segment(leaf.segments() / 2) : std::nullopt;
  return middle && split_at(middle->entry(leaf.segments() > 1 ? 0 : middle->size() / 2),
                            [&](const Range& part, Page& page) {
                              return pack(part, page) || copy_part(leaf, part, policy, page);
                            });
}

}  // namespace alix
