// Corrects a prediction. Every lookup ends here, which is why a model is only ever a hint.
#pragma once

#include <algorithm>
#include <cstdint>

namespace alix {

// The first position in [low, high) where before() is false, or high. Free of branches on data.
template <typename Before>
inline uint32_t bisect(uint32_t low, uint32_t high, Before before) {
  uint32_t length = high - low;
  if (length == 0) return low;
  while (length > 1) {
    const uint32_t half = length / 2;
    low += before(low + half - 1) ? half : 0;
    length -= half;
  }
  return low + (before(low) ? 1 : 0);
}

// The first position in [0, count) where before() is false, or count, found by searching outward
// from guess in doubling steps. Any guess gives the same answer. Whatever before() returns, it is
// called only with positions below count.
template <typename Before>
inline uint32_t search_outward(uint32_t count, uint32_t guess, Before before) {
  if (count == 0) return 0;
  uint32_t low = std::min(guess, count - 1);
  uint32_t high = low;
  uint32_t step = 1;
  if (before(low)) {
    for (; low + step < count && before(low + step); step *= 2) low += step;
    high = std::min(low + step, count);
    ++low;
  } else {
    for (; high >= step && !before(high - step); step *= 2) high -= step;
    low = high >= step ? high - step + 1 : 0;
  }
  return bisect(low, high, before);
}

}  // namespace alix
