// A continuous piecewise quadratic through knots at evenly spaced positions.
//
// Layout, 28 to 84 bytes: that of knots.h, with a u16 height and an i16 bend for each knot. A
// fraction t of the way to the next knot, the straight line gains bend * 4t(1 - t) units.
#include <algorithm>
#include <array>

#include "model/knots.h"

namespace alix {
namespace {

constexpr uint32_t kMaxPieces = 8;

struct Value {
  uint16_t height;
  int16_t bend;
};
using SplineKnots = Knots<kMaxPieces + 1, sizeof(Value)>;

float arch(float fraction) { return 4 * fraction * (1 - fraction); }

// The least-squares bend of the piece between two points, in positions. It is held to half the
// piece's rise, so that a few points near the ends cannot throw the middle far out.
float fit_bend(const Points& points, uint32_t first, uint32_t last) {
  const float rise = points.y[last] - points.y[first];
  float moment = 0;
  float weight = 1e-6F;
  for (uint32_t i = first + 1; i < last; ++i) {
    const float fraction = fraction_between(points.x[first], points.x[last], points.x[i]);
    moment += arch(fraction) * (points.y[i] - points.y[first] - fraction * rise);
    weight += arch(fraction) * arch(fraction);
  }
  return std::max(-rise / 2, std::min(moment / weight, rise / 2));
}

void fit_spline(const Points& points, Model& model) {
  const uint32_t last = std::max(points.size - 1, 1U);
  const uint32_t step = (last + kMaxPieces - 1) / kMaxPieces;
  std::array<uint32_t, kMaxPieces + 1> knots{};
  uint32_t count = 1;
  for (uint32_t index = step; index < last + step; index += step) {
    const uint32_t knot = std::min(index, last);
    if (points.x[knot] > points.x[knots[count - 1]]) knots[count++] = knot;
  }
  count = std::max(count, 2U);

  const float unit = height_unit(points);
  append_field(model, unit);
  for (uint32_t i = 0; i < count; ++i) append_field(model, points.x[knots[i]]);
  for (uint32_t i = 0; i < count; ++i) {
    const float bend = i + 1 < count ? fit_bend(points, knots[i], knots[i + 1]) / unit : 0;
    append_field(model, Value{stored_height(points.y[knots[i]], unit),
                              static_cast<int16_t>(std::clamp<float>(bend, INT16_MIN, INT16_MAX))});
  }
}

float evaluate_spline(const ModelView& model, float offset) {
  const SplineKnots knots(model);
  const auto [index, fraction] = knots.locate(offset);
  const auto low = knots.value<Value>(index);
  const auto rise = static_cast<float>(knots.value<Value>(index + 1).height - low.height);
  return knots.unit() * (static_cast<float>(low.height) + fraction * rise +
                         arch(fraction) * static_cast<float>(low.bend));
}

}  // namespace

constinit const FamilyCode kSplineCode = SplineKnots::code(fit_spline, evaluate_spline);

}  // namespace alix
