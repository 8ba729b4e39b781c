#include "advisor/search_cost.h"

#include <algorithm>
#include <cmath>

#include "model/rough_log.h"

namespace alix {

SearchCost::SearchCost(const Points& points) noexcept
    : is_leaf_(points.last_position >= 2 * kUsualSegment) {
  if (!is_leaf_) return;
  const auto step = static_cast<uint32_t>(std::max(kUsualSegment / points.stride + 0.5F, 2.0F));
  for (uint32_t first = 0; first < points.size; first += step) {
    const uint32_t last = std::min(first + step, points.size - 1);
    if (points.x[first] == points.x[last]) continue;
    for (uint32_t i = first; i < last; ++i) {
      const float miss = std::max(points.distance_to_chord(i, first, last), points.unseen_error(i));
      line_doublings_ += rough_log2(1 + miss);
    }
  }
  line_doublings_ /= points.size;
}

double SearchCost::nanoseconds(Family family, const Errors& errors) const noexcept {
  double doublings = errors.doublings;
  if (is_leaf_ && errors.distance > kTrustedError) {
    doublings = std::log2(1 + errors.distance / kUsualSegment) + line_doublings_;
  }
  return kPredictNanoseconds[static_cast<size_t>(family)] + kSearchNanoseconds +
         kDoublingNanoseconds * doublings;
}

}  // namespace alix
