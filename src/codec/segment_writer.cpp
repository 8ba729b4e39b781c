#include "codec/segment_writer.h"

#include <algorithm>
#include <cstring>
#include <numeric>

namespace alix {
namespace {

constexpr uint32_t kHeaderBits = 8 * sizeof(SegmentHeader);

// From this length on, a key's ascending TIDs save more on a line of their own than a header costs.
constexpr uint32_t kLongRun = 112;

// Roughly what a line leaves of keys that span this range: a random walk's reach.
unsigned likely_width(Key range, uint32_t count) {
  const unsigned width = packed_width(range);
  return width - std::min(width, packed_width(count) / 2);
}

// Cuts at the widest gap, for as long as that saves more than a header.
uint32_t length_to_wide_gap(std::span<const Entry> entries) {
  auto length = static_cast<uint32_t>(entries.size());
  while (length > 1) {
    const Key range = entries[length - 1].key - entries[0].key;
    // A gap worth cutting at is most of the range, so it contains the range's middle.
    const Key middle = entries[0].key + range / 2;
    const uint32_t cut = bisect(0, length, [&](uint32_t i) { return entries[i].key <= middle; });
    if (cut == length) break;
    const Key left = entries[cut - 1].key - entries[0].key;
    const Key right = entries[length - 1].key - entries[cut].key;
    if (left + right > range / 2) break;
    // Two keys that only repeat cost one bit, by way of their divisor.
    const unsigned whole = left + right == 0 ? 0 : packed_width(range);
    const uint32_t apart =
        cut * likely_width(left, cut) + (length - cut) * likely_width(right, length - cut);
    const bool has_runs = entries[length / 4].key == entries[length / 4 + length / 8].key &&
                          entries[length / 2].key == entries[length / 2 + length / 8].key;
    if (has_runs || length * whole <= apart + 2 * kHeaderBits + 3 * length) break;
    length = cut;
  }
  return length;
}

// Cuts where the TIDs fall back at either end of a long run of one key.
uint32_t length_to_long_run(std::span<const Entry> entries) {
  const auto count = static_cast<uint32_t>(entries.size());
  for (uint32_t probe = 0; probe + kLongRun / 2 < count; probe += kLongRun / 2) {
    const Key key = entries[probe].key;
    if (entries[probe + kLongRun / 2].key != key) continue;
    const uint32_t first = bisect(0, probe, [&](uint32_t i) { return entries[i].key < key; });
    const uint32_t last = bisect(probe, count, [&](uint32_t i) { return entries[i].key == key; });
    if (last - first < kLongRun) continue;
    for (const uint32_t cut : {first, last}) {
      if (cut > 0 && cut < count && entries[cut].tid < entries[cut - 1].tid) return cut;
    }
  }
  return count;
}

// Whether any of these entries, however they are encoded, take at most half the bits of the widest.
bool is_narrow(std::span<const Entry> entries) {
  constexpr unsigned kMarkBits = 2;
  constexpr unsigned kWidest = 64 + packed_width(kTidEnd - 1) + kMarkBits;
  const auto [low, high] = std::ranges::minmax(entries, {}, &Entry::tid);
  return packed_width(entries.back().key - entries.front().key) +
             packed_width((high.tid | kOffsetMask) - (low.tid & ~kOffsetMask)) + kMarkBits <=
         kWidest / 2;
}

// Records where runs start, and returns how many there are.
template <typename Continues>
uint32_t find_runs(std::span<const Entry> entries, ColumnPlan& plan, Continues continues) {
  uint32_t runs = 1;
  plan.run_starts[0] = 0;
  for (uint32_t i = 1; i < entries.size(); ++i) {
    plan.run_starts[runs] = static_cast<uint16_t>(i);
    runs += continues(entries[i - 1], entries[i]) ? 0 : 1;
  }
  return runs;
}

uint64_t common_divisor(std::span<const Entry> entries) {
  uint64_t divisor = 0;
  for (size_t i = 1; i < entries.size() && divisor != 1; ++i) {
    const Key gap = entries[i].key - entries[i - 1].key;
    if (gap != 0 && (divisor == 0 || gap % divisor != 0)) divisor = std::gcd(divisor, gap);
  }
  return std::max<uint64_t>(divisor, 1);
}

void number_keys(std::span<const Entry> entries, uint64_t divisor, ColumnPlan& plan) {
  const Key first = entries[0].key;
  const uint32_t runs = plan.runs();
  for (uint32_t run = 0; run < runs; ++run) {
    plan.numbers[run] = entries[plan.run_start(run)].key - first;
  }
  if (divisor == 1) return;
  for (uint32_t run = 0; run < runs; ++run) plan.numbers[run] /= divisor;
}

uint64_t number_of(Tid tid, uint64_t rows_per_block) {
  return (tid >> kOffsetBits) * rows_per_block + (tid & kOffsetMask);
}

}  // namespace

uint32_t natural_length(std::span<const Entry> entries) noexcept {
  if (entries.back().is_null() && !entries.front().is_null()) {
    entries = entries.first(bisect(0, static_cast<uint32_t>(entries.size()),
                                   [&](uint32_t i) { return !entries[i].is_null(); }));
  }
  entries = entries.first(length_to_wide_gap(entries.first(length_to_long_run(entries))));
  return entries.size() <= kLongSegment || is_narrow(entries) ? entries.size() : kLongSegment;
}

bool SegmentWriter::Contest::challenge() {
  challenger().fit_line();
  if (challenger().bytes() >= best().bytes()) return false;
  best_ = 1 - best_;
  return true;
}

void SegmentWriter::plan_keys(std::span<const Entry> entries) {
  const uint32_t count = header_.entries;
  header_.divisor = common_divisor(entries);
  keys_.best().reset(count);
  number_keys(entries, header_.divisor, keys_.best());
  keys_.best().fit_line();
  if (keys_.best().shape.width == 0) return;

  ColumnPlan& distinct = keys_.challenger();
  const uint32_t runs =
      find_runs(entries, distinct, [](Entry a, Entry b) { return a.key == b.key; });
  if (runs <= kMaxRuns && runs < count - count / 8) {
    distinct.reset(count, runs);
    number_keys(entries, header_.divisor, distinct);
    keys_.challenge();
  }
  if (kind_ != KeyKind::kInteger) try_decimal_keys(entries);
}

void SegmentWriter::try_decimal_keys(std::span<const Entry> entries) {
  // The places that suit most of a few keys. Keys that need more, or are no decimals, are patches.
  constexpr uint32_t kProbes = 7;
  std::array<uint8_t, kProbes> needed{};
  uint32_t found = 0;
  for (uint32_t probe = 0; probe < kProbes && probe < found + 3; ++probe) {
    const Key key = entries[(2 * probe + 1) * entries.size() / (size_t{2} * kProbes)].key;
    Decimal decimal{kind_, 0};
    while (decimal.places < kPowersOfTen.size() && !decimal.number(key)) ++decimal.places;
    if (decimal.places < kPowersOfTen.size()) needed[found++] = decimal.places;
  }
  if (found < kProbes - 2) return;
  std::sort(needed.begin(), needed.end(), std::greater());

  for (uint32_t choice = 0; choice < 2; ++choice) {
    if (choice > 0 && needed[choice] == needed[choice - 1]) return;
    const Decimal decimal{kind_, needed[choice]};
    ColumnPlan& plan = keys_.challenger();
    plan.reset(header_.entries, keys_.best().shape.runs);
    std::copy_n(keys_.best().run_starts.begin(), plan.shape.runs, plan.run_starts.begin());
    bool fits = true;
    for (uint32_t run = 0; fits && run < plan.runs(); ++run) {
      const Key key = entries[plan.run_start(run)].key;
      const std::optional<uint64_t> number = decimal.number(key);
      plan.numbers[run] = number.value_or(0);
      fits = number || plan.patch(run, key);
    }
    if (fits && keys_.challenge()) header_.set_decimal(decimal);
  }
}

void SegmentWriter::plan_tids(std::span<const Entry> entries) {
  Tid last_row = 1;
  for (const Entry& entry : entries) last_row = std::max(last_row, entry.tid & kOffsetMask);
  header_.rows_per_block = static_cast<uint16_t>(last_row + 1);

  ColumnPlan& plain = tids_.best();
  plain.reset(header_.entries);
  for (size_t i = 0; i < entries.size(); ++i) {
    plain.numbers[i] = number_of(entries[i].tid, last_row + 1);
  }
  plain.fit_line();
  if (plain.shape.width == 0) return;
  try_tid_patches(entries);
  try_tid_runs(entries);
}

// Rows in heap order, on blocks that hold differing numbers of them.
void SegmentWriter::try_tid_runs(std::span<const Entry> entries) {
  ColumnPlan& plan = tids_.challenger();
  const uint32_t runs =
      find_runs(entries, plan, [](Entry a, Entry b) { return b.tid == a.tid + 1; });
  if (runs > kMaxRuns || runs > header_.entries - header_.entries / 3U) return;
  plan.reset(header_.entries, runs);
  for (uint32_t run = 0; run < runs; ++run) {
    plan.numbers[run] = number_of(entries[plan.run_starts[run]].tid, header_.rows_per_block);
  }
  tids_.challenge();
}

// Rows close together, but for a few that have moved far away.
void SegmentWriter::try_tid_patches(std::span<const Entry> entries) {
  const ColumnPlan& plain = tids_.best();
  constexpr uint32_t kProbes = 7;
  if (plain.shape.width < 10 || plain.entries < 4 * kProbes) return;
  std::array<uint64_t, kProbes> probes{};
  for (uint32_t probe = 0; probe < kProbes; ++probe) {
    probes[probe] = plain.numbers[(2 * probe + 1) * plain.entries / (2 * kProbes)];
  }
  std::sort(probes.begin(), probes.end());
  const uint64_t reach = 4 * (probes[4] - probes[2]) + plain.entries;
  if (packed_width(2 * reach) + 2 > plain.shape.width) return;

  ColumnPlan& plan = tids_.challenger();
  plan.reset(plain.entries);
  for (uint32_t i = 0; i < plain.entries; ++i) {
    plan.numbers[i] = plain.numbers[i];
    const bool is_near = plain.numbers[i] - probes[3] + reach <= 2 * reach;
    if (!is_near && !plan.patch(i, entries[i].tid)) return;
  }
  tids_.challenge();
}

const SegmentHeader& SegmentWriter::plan(std::span<const Entry> entries) noexcept {
  header_ = {};
  header_.first_key = entries[0].key;
  header_.entries = static_cast<uint16_t>(entries.size());
  plan_keys(entries);
  plan_tids(entries);
  header_.key_line = keys_.best().line;
  header_.key_shape = keys_.best().shape;
  header_.tid_line = tids_.best().line;
  header_.tid_shape = tids_.best().shape;
  return header_;
}

void SegmentWriter::write(std::byte* payload) const noexcept {
  std::memset(payload, 0, header_.keys_offset());
  tids_.best().write(keys_.best().write(payload + header_.keys_offset()));
}

}  // namespace alix
