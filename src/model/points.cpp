#include "model/points.h"

#include <algorithm>

namespace alix {

Points::Points(const Sample& sample) noexcept {
  const auto keys = sample.keys.first(std::min<size_t>(sample.keys.size(), kMaxSampleKeys));
  if (keys.empty()) {
    x.fill(0);
    y.fill(0);
    return;
  }
  size = static_cast<uint32_t>(keys.size());
  const uint32_t count = std::max(sample.count, size);
  last_position = static_cast<float>(count - 1);
  stride = size > 1 ? last_position / static_cast<float>(size - 1) : 0;

  // Constant bounds let the compiler replace the division of the usual, full sample.
  if (size == kMaxSampleKeys) {
    for (uint32_t i = 0; i < kMaxSampleKeys; ++i) {
      y[i] = static_cast<float>(sample_position(i, kMaxSampleKeys, count));
    }
  } else {
    for (uint32_t i = 0; i < size; ++i) y[i] = static_cast<float>(sample_position(i, size, count));
  }

  std::array<uint8_t, kMaxSampleKeys + 1> run_starts;
  run_starts[0] = 0;
  for (uint32_t i = 1; i < size; ++i) {
    run_starts[distinct] = static_cast<uint8_t>(i);
    distinct += keys[i] != keys[i - 1] ? 1 : 0;
  }
  run_starts[distinct] = static_cast<uint8_t>(size);
  base = keys[run_starts[distinct / 2]];
  for (uint32_t i = 0; i < size; ++i) x[i] = key_offset(keys[i], base);

  // A key that was sampled twice has a long run, which began somewhere after the point before.
  for (uint32_t run = 0; distinct < size && run < distinct; ++run) {
    const uint32_t first = run_starts[run];
    const uint32_t length = run_starts[run + 1] - first;
    if (length > 1) {
      std::fill_n(&y[first], length, first == 0 ? 0 : y[first] - (stride - 1) / 2);
    }
  }
  std::fill(x.begin() + size, x.end(), x[size - 1]);
  std::fill(y.begin() + size, y.end(), y[size - 1]);
}

}  // namespace alix
