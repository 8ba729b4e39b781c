#include "codec/column_writer.h"

#include <algorithm>

namespace alix {

// Below this spread, slope times run cannot overflow.
constexpr uint64_t kMaxSlopedSpread = uint64_t{1} << (62 - kSlopeBits);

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
  const Line sloped{numbers[0], count > 1 ? rise / int64_t{count - 1} : 0};
  uint64_t lowest = numbers[0];
  uint64_t highest = numbers[0];
  int64_t below = 0;
  int64_t above = 0;
  for (uint32_t run = 0; run < count; ++run) {
    const uint64_t number = numbers[run];
    const auto residual = static_cast<int64_t>(number - sloped.at(run));
    lowest = std::min(lowest, number);
    highest = std::max(highest, number);
    below = std::min(below, residual);
    above = std::max(above, residual);
  }

  uint64_t spread = highest - lowest;
  line = {lowest, 0};
  if (spread < kMaxSlopedSpread && static_cast<uint64_t>(above - below) < spread) {
    spread = static_cast<uint64_t>(above - below);
    line = {sloped.base + static_cast<uint64_t>(below), sloped.slope};
  }
  shape.width = static_cast<uint8_t>(packed_width(spread));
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
