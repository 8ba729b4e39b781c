#include "codec/column_writer.h"

#include <algorithm>
#include <numeric>

namespace alix {
namespace {

// The least and the greatest of some residuals.
struct Band {
  int64_t below = INT64_MAX;
  int64_t above = INT64_MIN;

  void add(uint64_t residual) {
    below = std::min(below, static_cast<int64_t>(residual));
    above = std::max(above, static_cast<int64_t>(residual));
  }
  uint64_t spread() const { return static_cast<uint64_t>(above) - static_cast<uint64_t>(below); }
  int64_t middle() const { return std::midpoint(below, above); }
};

Band band_around(Line line, const uint64_t* numbers, uint32_t first, uint32_t last) {
  Band band;
  for (uint32_t run = first; run < last; ++run) band.add(numbers[run] - line.at(run));
  return band;
}

// The first and the last number have their share of jitter, so the line through them is askew and
// costs a bit a number. This turns it through the middle of the first and the last quarter.
Line level(Line line, const uint64_t* numbers, uint32_t count) {
  const uint32_t apart = count - count / 4;
  for (int round = 0; round < 2; ++round) {
    const int64_t tilt = band_around(line, numbers, apart, count).middle() -
                         band_around(line, numbers, 0, count / 4).middle();
    line.slope += tilt * (1 << kSlopeBits) / apart;
  }
  return line;
}

}  // namespace

bool ColumnPlan::patch(uint32_t run, uint64_t value) noexcept {
  if (shape.patches >= std::min(kMaxPatches, runs() / 4)) return false;
  patched_runs[shape.patches] = static_cast<uint16_t>(run);
  patch_values[shape.patches++] = value;
  return true;
}

void ColumnPlan::fit_line() noexcept {
  const uint32_t count = runs();
  // A patched run's number is never read: borrow a neighbour's, which lies close to the line.
  uint32_t leading = 0;
  while (leading < shape.patches && patched_runs[leading] == leading) ++leading;
  for (uint32_t i = 0; i < shape.patches; ++i) {
    numbers[patched_runs[i]] = numbers[i < leading ? leading : patched_runs[i] - 1U];
  }

  const auto rise = static_cast<int64_t>((numbers[count - 1] - numbers[0]) << kSlopeBits);
  const Line through_ends{numbers[0], count > 1 ? rise / int64_t{count - 1} : 0};
  uint64_t lowest = numbers[0];
  uint64_t highest = numbers[0];
  Band band;
  for (uint32_t run = 0; run < count; ++run) {
    lowest = std::min(lowest, numbers[run]);
    highest = std::max(highest, numbers[run]);
    band.add(numbers[run] - through_ends.at(run));
  }

  line = {lowest, 0};
  shape.width = static_cast<uint8_t>(packed_width(highest - lowest));
  if (shape.width > kMaxSlopedWidth || band.spread() >= highest - lowest) return;
  const auto use = [this](Line sloped, Band around) {
    line = {sloped.base + static_cast<uint64_t>(around.below), sloped.slope};
    shape.width = static_cast<uint8_t>(packed_width(around.spread()));
  };
  use(through_ends, band);
  if (count < kUsualSegment || shape.width < 2 || !line.is_within(shape.width, kJitterRuns)) return;
  const Line levelled = level(through_ends, numbers.data(), count);
  band = band_around(levelled, numbers.data(), 0, count);
  if (packed_width(band.spread()) < shape.width) use(levelled, band);
}

std::byte* ColumnPlan::write(std::byte* out) const noexcept {
  const unsigned width = index_width(entries);
  out = pack(out, shape.runs, width, [this](uint32_t i) { return run_starts[i]; });
  out = pack(out, shape.patches, width, [this](uint32_t i) { return patched_runs[i]; });
  out = pack(out, shape.patches, 64, [this](uint32_t i) { return patch_values[i]; });
  return pack(out, runs(), shape.width,
              [this, line = line](uint32_t run) { return numbers[run] - line.at(run); });
}

}  // namespace alix
