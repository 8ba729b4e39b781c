#include "model/broken_line.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace alix {

BrokenLine::BrokenLine(const Points& points) noexcept : points_(points) {
  knots_[1] = points.size - 1;
  join(0, knots_[1]);
}

void BrokenLine::refine(uint32_t pieces) noexcept {
  for (; pieces_ < pieces; ++pieces_) {
    const float farthest =
        Eigen::Array<float, kMaxSampleKeys, 1>::Map(distances_.data()).maxCoeff();
    const uint32_t knot = std::min(tagged_index(farthest), points_.size - 1);
    uint32_t slot = pieces_;
    knots_[slot + 1] = knots_[slot];
    for (; slot > 1 && knots_[slot - 1] > knot; --slot) knots_[slot] = knots_[slot - 1];
    knots_[slot] = knot;
    join(knots_[slot - 1], knot);
    join(knot, knots_[slot + 1]);
  }
}

void BrokenLine::join(uint32_t low, uint32_t high) {
  const float x = points_.x[low];
  const float y = points_.y[low];
  const float slope = (points_.y[high] - y) / std::max(points_.x[high] - x, 1.0F);
  for (size_t i = low; i < high; ++i) {
    const float distance = std::abs(points_.y[i] - y - slope * (points_.x[i] - x));
    distances_[i] = tag_with_index(distance + 0x1p-20F, static_cast<uint32_t>(i));
  }
}

}  // namespace alix
