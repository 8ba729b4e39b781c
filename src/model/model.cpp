#include "model/model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/families.h"

namespace alix {
namespace {

constexpr std::array<const FamilyCode*, kFamilyCount> kCodes{
    &kLinearCode, &kMultivariateCode, &kNeuralCode, &kKnnCode, &kIsotonicCode, &kSplineCode};

bool is_known(Family family) { return static_cast<size_t>(family) < kFamilyCount; }

const FamilyCode& code_of(Family family) {
  return *kCodes[is_known(family) ? static_cast<size_t>(family) : 0];
}

}  // namespace

Model fit(Family family, const Points& points) noexcept {
  Model model{family, 0, {}};
  append_field(model, points.base);
  code_of(family).fit(points, model);
  return model;
}

Model fit(Family family, const Sample& sample) noexcept { return fit(family, Points(sample)); }

float evaluate(const ModelView& model, float offset) noexcept {
  return code_of(model.family).evaluate(model, offset);
}

bool is_well_formed(const ModelView& model) noexcept {
  const FamilyCode& code = code_of(model.family);
  return is_known(model.family) && model.size >= code.min_size && model.size <= code.max_size &&
         (model.size - code.min_size) % code.size_step == 0;
}

Errors measure_errors(const ModelView& model, const Sample& sample, const Points& points) noexcept {
  if (sample.keys.empty()) return {0, 0};
  // Sixteen factors below 2^33 fit a double, so one logarithm serves sixteen keys.
  constexpr uint32_t kGroup = 16;
  Errors sums{0, 0};
  for (uint32_t first = 0; first < points.size; first += kGroup) {
    double product = 1;
    for (uint32_t i = first; i < std::min(first + kGroup, points.size); ++i) {
      const double predicted = predict(model, sample.keys[i], sample.count);
      const double distance =
          std::max<double>(std::abs(predicted - points.y[i]), points.unseen_error(i));
      sums.distance += distance;
      product *= 1 + distance;
    }
    sums.doublings += std::log2(product);
  }
  return {sums.distance / points.size, sums.doublings / points.size};
}

Errors measure_errors(const ModelView& model, const Sample& sample) noexcept {
  return measure_errors(model, sample, Points(sample));
}

}  // namespace alix
