// The time criterion: how long a node takes to find a key with a given model.
#pragma once

#include <array>

#include "codec/column.h"
#include "model/points.h"

namespace alix {

// In nanoseconds, as bench/micro/model_bench.cpp measures them. They are constants so that the same
// keys always get the same model.
inline constexpr std::array<double, kFamilyCount> kPredictNanoseconds{7, 18, 12, 20, 21.5, 20};
inline constexpr double kSearchNanoseconds = 2;
inline constexpr double kDoublingNanoseconds = 7;

// An inner node searches outward from the prediction. A leaf does so among its segments, and then
// within one: from the prediction if the model's mean error is at most kTrustedError, and otherwise
// from a straight line across the segment. A node of more than two segments' items is a leaf.
class SearchCost {
 public:
  explicit SearchCost(const Points& points) noexcept;

  double nanoseconds(Family family, const Errors& errors) const noexcept;

 private:
  bool is_leaf_;
  double line_doublings_ = 0;
};

}  // namespace alix
