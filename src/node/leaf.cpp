#include "node/leaf.h"

#include <algorithm>

namespace alix {

[[gnu::noinline]] Entry Leaf::first_entry(uint32_t index) const {
  const std::optional<Segment> found = segment(index);
  return {found ? found->tid(0) : 0, segment_header(index).first_key};
}

// The last segment that starts at or below target, or the first.
uint32_t Leaf::find_segment(Entry target, uint32_t predicted) const {
  const uint32_t guess = predicted * segments() / std::max<uint32_t>(header_.items, 1);
  return search_outward(segments() - 1, guess, [&](uint32_t index) {
    const Key key = segment_header(index + 1).first_key;
    return key != target.key ? key < target.key : first_entry(index + 1) <= target;
  });
}

uint32_t Leaf::guess_run(uint32_t index, const Segment& segment, Key key,
                         uint32_t predicted) const {
  const uint32_t within = predicted - segment.header().start;
  if (header_.fitted_error <= kTrustedError && within < segment.size()) {
    return segment.run_of(within);
  }
  const Key first = segment.header().first_key;
  const Key last = index + 1 < segments() ? segment_header(index + 1).first_key : header_.last_key;
  return interpolate(key, first, last, segment.runs());
}

void Leaf::prefetch_key(Key key) const noexcept {
  if (segments() == 0) return;
  const uint32_t predicted = predict(page_.model(), key, header_.items);
  const uint32_t index = find_segment({0, key}, predicted);
  if (const std::optional<Segment> found = segment(index)) {
    found->prefetch_near(guess_run(index, *found, key, predicted));
  }
}

// Reads from one segment, ascending, and narrows `part` to what that segment answers for.
inline std::optional<uint32_t> Leaf::read_packed(Range& part, const ReadOptions& options,
                                                 Entry* out) const {
  const Entry start = options.backward ? part.high : part.low;
  const uint32_t predicted = predict(page_.model(), start.key, header_.items);
  const uint32_t index = find_segment(options.backward ? start.previous() : start, predicted);
  const std::optional<Segment> found = segment(index);
  if (!found) return std::nullopt;
  const Segment& segment = *found;
  const uint32_t guess = guess_run(index, segment, start.key, predicted);
  segment.prefetch_near(guess);

  auto [first, last] = segment.positions(part, guess);
  if (options.backward) {
    if (last - first > options.limit) {
      first = last - options.limit;
      part.low = std::max(part.low, segment.entry(first));
    } else if (first == 0 && index > 0) {
      part.low = std::max(part.low, segment.entry(0));
    }
  } else if (last - first > options.limit) {
    last = first + options.limit;
    part.high = std::min(part.high, segment.entry(last));
  } else if (index + 1 < segments() && segment_header(index + 1).first_key <= part.high.key) {
    part.high = std::min(part.high, first_entry(index + 1));
  }
  return segment.decode(first, last, options.filter, out);
}

[[gnu::flatten]] std::optional<uint32_t> Leaf::read(Range& rest, const ReadOptions& options,
                                                    Entry* out) const noexcept {
  Range part{std::max(rest.low, header_.fences.low), std::min(rest.high, header_.fences.high)};
  const bool has_tail = !tail().empty();
  if (has_tail) tail().prefetch_prints();
  std::optional<uint32_t> count = segments() > 0 ? read_packed(part, options, out) : 0;
  if (!count || part.empty()) return std::nullopt;

  if (has_tail) {
    std::array<Entry, kMaxTailEntries> recent;
    const uint32_t found = tail().collect(part, options.filter, recent.data());
    merge_into(out, *count, {recent.data(), found});
    *count += found;
  }
  if (options.backward) {
    std::reverse(out, out + *count);
    rest.high = part.low;
  } else {
    rest.low = part.high;
  }
  return count;
}

std::optional<uint32_t> Leaf::read_all(Filter filter, AllEntries& out) const noexcept {
  uint32_t count = 0;
  for (uint32_t index = 0; index < segments(); ++index) {
    const std::optional<Segment> found = segment(index);
    if (!found || count + found->size() > kMaxLeafEntries) return std::nullopt;
    count += found->decode(0, found->size(), filter, out.data() + count);
  }
  std::array<Entry, kMaxTailEntries> recent;
  const uint32_t found = tail().collect(kEverything, filter, recent.data());
  merge_into(out.data(), count, {recent.data(), found});
  return count + found;
}

uint32_t Leaf::count_marked(Marks marks) const noexcept {
  uint32_t count = 0;
  for (uint32_t index = 0; index < segments(); ++index) {
    if ((segment_header(index).marks & marks) == 0) continue;
    const std::optional<Segment> found = segment(index);
    for (uint32_t at = 0; found && at < found->size(); at += Segment::kMarkWord) {
      count += std::popcount(found->marked_from(at, marks));
    }
  }
  for (uint32_t slot = 0, slots = tail().size(); slot < slots; ++slot) {
    count += (tail().marks(slot) & marks) != 0 ? 1 : 0;
  }
  return count;
}

void merge_into(Entry* entries, uint32_t count, std::span<const Entry> extra) noexcept {
  for (size_t left = extra.size(); left > 0; --left) {
    const Entry entry = extra[left - 1];
    for (; count > 0 && entry < entries[count - 1]; --count) {
      entries[count - 1 + left] = entries[count - 1];
    }
    entries[count + left - 1] = entry;
  }
}

}  // namespace alix
