#include "advisor/ranking.h"

#include <algorithm>
#include <tuple>

namespace alix {

Weights normalized(const Weights& weights) noexcept {
  // Dividing by the largest first keeps the sum of huge weights finite.
  const double largest = std::max({weights.accuracy, weights.size, weights.speed});
  const Weights scaled{weights.accuracy / largest, weights.size / largest, weights.speed / largest};
  const double sum = scaled.accuracy + scaled.size + scaled.speed;
  return {scaled.accuracy / sum, scaled.size / sum, scaled.speed / sum};
}

double score(const Criteria& model, std::span<const Criteria> rivals,
             const Weights& weights) noexcept {
  Criteria most = model;
  for (const Criteria& rival : rivals) {
    most = {std::max(most.accuracy, rival.accuracy), std::max(most.size, rival.size),
            std::max(most.time, rival.time)};
  }
  return weights.accuracy * model.accuracy / most.accuracy +
         weights.size * (1 - model.size / most.size) + weights.speed * (1 - model.time / most.time);
}

std::array<Family, kFamilyCount> rank_order(const FamilyCriteria& criteria,
                                            const Weights& weights) noexcept {
  const Weights shares = normalized(weights);
  std::array<std::tuple<double, double, Family>, kFamilyCount> rows;
  for (size_t i = 0; i < kFamilyCount; ++i) {
    rows[i] = {-score(criteria[i], criteria, shares), criteria[i].size, static_cast<Family>(i)};
  }
  std::sort(rows.begin(), rows.end());
  std::array<Family, kFamilyCount> order{};
  for (size_t i = 0; i < kFamilyCount; ++i) order[i] = std::get<Family>(rows[i]);
  return order;
}

bool on_skyline(const Criteria& model, std::span<const Criteria> rivals) noexcept {
  return std::none_of(rivals.begin(), rivals.end(), [&](const Criteria& rival) {
    return rival.accuracy >= model.accuracy && rival.size <= model.size &&
           rival.time <= model.time &&
           (rival.accuracy > model.accuracy || rival.size < model.size || rival.time < model.time);
  });
}

}  // namespace alix
