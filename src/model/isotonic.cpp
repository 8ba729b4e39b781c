// A non-decreasing broken line. Knots go where the keys bend most, their heights come from least
// squares, and pooling adjacent violators makes them monotone.
//
// Layout, 24 to 252 bytes: that of knots.h, with a u16 height for each knot.
#include "model/isotonic.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "model/knots.h"

namespace alix {
namespace {

constexpr uint32_t kMaxKnots = 40;
using IsotonicKnots = Knots<kMaxKnots, sizeof(uint16_t)>;
using Column = std::array<float, kMaxKnots>;

// The points that are knots, as a doubly linked list that starts at point 0.
class KnotList {
 public:
  // Starts with the first point of every distinct offset.
  explicit KnotList(const Points& points) : points_(points) {
    uint32_t last = 0;
    for (uint32_t i = 1; i < points.size; ++i) {
      if (points.x[i] > points.x[last]) {
        link(last, i);
        last = i;
        ++count_;
      }
    }
    next_[last] = static_cast<uint8_t>(points.size);
  }

  uint32_t count() const { return count_; }
  uint32_t next(uint32_t knot) const { return next_[knot]; }

  // Drops the knot that is missed least, again and again, until the rest fit a model.
  void thin() {
    if (count_ <= kMaxKnots) return;
    costs_.setConstant(kKeep);
    for (uint32_t knot = 0; knot < points_.size; knot = next_[knot]) price(knot);
    for (; count_ > kMaxKnots; --count_) {
      const uint32_t knot = tagged_index(costs_.minCoeff());
      costs_[knot] = kKeep;
      link(previous_[knot], next_[knot]);
      price(previous_[knot]);
      price(next_[knot]);
    }
  }

 private:
  static constexpr float kKeep = std::numeric_limits<float>::max();

  void link(uint32_t low, uint32_t high) {
    next_[low] = static_cast<uint8_t>(high);
    previous_[high] = static_cast<uint8_t>(low);
  }

  // A knot's cost is its distance from its neighbours' chord, times the points that would move.
  void price(uint32_t knot) {
    const uint32_t low = previous_[knot];
    const uint32_t high = next_[knot];
    if (knot == 0 || high == points_.size) return;
    const auto moved = static_cast<float>(high - low);
    const float cost = (points_.distance_to_chord(knot, low, high) + 0x1p-6F) * moved;
    costs_[knot] = tag_with_index(cost, knot);
  }

  const Points& points_;
  uint32_t count_ = 1;
  std::array<uint8_t, kMaxSampleKeys> previous_{};
  std::array<uint8_t, kMaxSampleKeys> next_{};
  Eigen::Array<float, kMaxSampleKeys, 1> costs_;
};

// The least-squares heights of the knots. Each point touches two, so the normal equations are
// tridiagonal. A knot is itself a point, which keeps them positive definite.
Column fit_heights(const Points& points, const KnotList& knots) {
  Column diagonal{};
  Column coupling{};
  Column heights{};
  uint32_t knot = 0;
  for (uint32_t k = 0; k < knots.count(); ++k, knot = knots.next(knot)) {
    const uint32_t end = knots.next(knot);
    const uint32_t upper = std::min(k + 1, knots.count() - 1);
    const float high = points.x[std::min(end, points.size - 1)];
    for (uint32_t i = knot; i < end; ++i) {
      const float t = fraction_between(points.x[knot], high, points.x[i]);
      diagonal[k] += (1 - t) * (1 - t);
      diagonal[upper] += t * t;
      coupling[k] += t * (1 - t);
      heights[k] += (1 - t) * points.y[i];
      heights[upper] += t * points.y[i];
    }
  }
  const Column weights = diagonal;
  for (uint32_t k = 1; k < knots.count(); ++k) {
    const float factor = coupling[k - 1] / diagonal[k - 1];
    diagonal[k] -= factor * coupling[k - 1];
    heights[k] -= factor * heights[k - 1];
  }
  float above = 0;
  for (uint32_t k = knots.count(); k-- > 0;) {
    above = heights[k] = (heights[k] - coupling[k] * above) / diagonal[k];
  }
  pool_adjacent_violators({heights.data(), knots.count()}, weights);
  return heights;
}

void fit_isotonic(const Points& points, Model& model) {
  KnotList knots(points);
  knots.thin();
  const Column heights = fit_heights(points, knots);
  const float unit = height_unit(points);
  append_field(model, unit);
  for (uint32_t knot = 0; knot < points.size; knot = knots.next(knot)) {
    append_field(model, points.x[knot]);
  }
  if (knots.count() == 1) append_field(model, points.x[0]);
  for (uint32_t k = 0; k < std::max(knots.count(), 2U); ++k) {
    append_field(model, stored_height(heights[std::min(k, knots.count() - 1)], unit));
  }
}

float evaluate_isotonic(const ModelView& model, float offset) {
  const IsotonicKnots knots(model);
  const auto [index, fraction] = knots.locate(offset);
  const auto low = static_cast<float>(knots.value<uint16_t>(index));
  const auto high = static_cast<float>(knots.value<uint16_t>(index + 1));
  return knots.unit() * (low + fraction * (high - low));
}

}  // namespace

void pool_adjacent_violators(std::span<float> values, std::span<const float> weights) noexcept {
  struct Pool {
    float mean;
    float weight;
    uint32_t first;
  };
  std::array<Pool, kMaxSampleKeys> pools;
  size_t count = 0;
  for (uint32_t i = 0; i < values.size(); ++i) {
    Pool pool{values[i], weights[i], i};
    while (count > 0 && pools[count - 1].mean > pool.mean) {
      const Pool& lower = pools[--count];
      const float weight = lower.weight + pool.weight;
      pool = {(lower.mean * lower.weight + pool.mean * pool.weight) / weight, weight, lower.first};
    }
    pools[count++] = pool;
    std::fill(&values[pool.first], &values[i] + 1, pool.mean);
  }
}

constinit const FamilyCode kIsotonicCode = IsotonicKnots::code(fit_isotonic, evaluate_isotonic);

}  // namespace alix
