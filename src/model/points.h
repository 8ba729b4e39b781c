// A sample as the points that the families fit and the advisor describes.
#pragma once

#include <array>
#include <cstdint>

#include "model/model.h"

namespace alix {

struct Points {
  explicit Points(const Sample& sample) noexcept;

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

}  // namespace alix
