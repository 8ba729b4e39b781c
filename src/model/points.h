// A sample as the points that the families fit and the advisor describes.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "model/model.h"

namespace alix {

struct Points {
  explicit Points(const Sample& sample) noexcept;

  // In positions, from point i to the line through two others, whose offsets must differ.
  float distance_to_chord(uint32_t i, uint32_t low, uint32_t high) const {
    return std::abs(y[i] - y[low] - (y[high] - y[low]) * (x[i] - x[low]) / (x[high] - x[low]));
  }

  // A model can pass through every point and still miss the keys between them. This estimates by
  // how much near point i, from its distance to its neighbours' chord: for keys at random, the mean
  // miss within a gap is 0.55 of that.
  float unseen_error(uint32_t i) const {
    if (i == 0 || i + 1 == size) return 0;
    const float unseen = 1 - 1 / stride;
    // Where a long run of equal keys begins is known only to within a stride.
    if (x[i - 1] == x[i] || x[i] == x[i + 1]) return y[i] > 0 ? unseen * stride / 4 : 0;
    return unseen * 0.55F * distance_to_chord(i, i - 1, i + 1);
  }

  // The middle distinct key, so that outliers at either end cost the other keys no precision.
  Key base = 0;
  // At least 1: an empty sample becomes one point at the origin.
  uint32_t size = 1;
  uint32_t distinct = 1;
  // The positions from one point to the next, and the node's last position.
  float stride = 0;
  float last_position = 0;
  // Offsets from base, and the first position of each point's key. Both ascend. Past size, they
  // repeat the last point.
  alignas(16) std::array<float, kMaxSampleKeys> x;
  alignas(16) std::array<float, kMaxSampleKeys> y;
};

// Puts a point's index in a positive float's lowest bits, so that one vector minimum or maximum
// finds both the value and its place.
inline constexpr uint32_t kIndexMask = std::bit_ceil(kMaxSampleKeys) - 1;

inline float tag_with_index(float value, uint32_t index) {
  return std::bit_cast<float>((std::bit_cast<uint32_t>(value) & ~kIndexMask) | index);
}

inline uint32_t tagged_index(float value) { return std::bit_cast<uint32_t>(value) & kIndexMask; }

}  // namespace alix
