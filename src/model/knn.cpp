// Two nearest neighbours among anchor keys, one on each side, weighted by inverse distance.
//
// Layout, 20 to 144 bytes: that of knots.h with no values. Anchors are evenly spaced, so anchor i
// stands at position i * unit and only its key is stored.
#include <algorithm>

#include "model/knots.h"

namespace alix {
namespace {

constexpr uint32_t kMaxAnchors = 33;
using Anchors = Knots<kMaxAnchors, 0>;

// Point i stands up to one position before i * stride, since positions are whole. This estimates
// the offset at i * stride itself, from the narrower gap in case the other is a jump.
float anchor_at(const Points& points, uint32_t i) {
  if (i == 0) return points.x[0];
  const float gap = std::min(points.x[i] - points.x[i - 1], points.x[i + 1] - points.x[i]);
  return points.x[i] + gap * (static_cast<float>(i) - points.y[i] / points.stride);
}

void fit_knn(const Points& points, Model& model) {
  const uint32_t last = std::max(points.size - 1, 1U);
  const uint32_t step = (last + kMaxAnchors - 2) / (kMaxAnchors - 1);
  append_field(model, points.stride * static_cast<float>(step));
  uint32_t index = 0;
  for (; index < last; index += step) append_field(model, anchor_at(points, index));
  // The last anchor's position may lie past the node's end. Its key is extrapolated to match.
  const uint32_t before = index - step;
  const float stretch = static_cast<float>(step) / static_cast<float>(last - before);
  const float anchor = anchor_at(points, before);
  append_field(model, anchor + (points.x[last] - anchor) * stretch);
}

// Weights of 1 / d1 and 1 / d2 give the upper anchor the share d1 / (d1 + d2): the fraction.
float evaluate_knn(const ModelView& model, float offset) {
  const Anchors anchors(model);
  const Piece piece = anchors.locate(offset);
  return (static_cast<float>(piece.index) + piece.fraction) * anchors.unit();
}

}  // namespace

constinit const FamilyCode kKnnCode = Anchors::code(fit_knn, evaluate_knn);

}  // namespace alix
