#include "advisor/report.h"

#include "advisor/network.h"
#include "advisor/search_cost.h"
#include "model/families.h"

namespace alix {

Contest::Contest(const Sample& sample) noexcept {
  const Points points(sample);
  const SearchCost cost(points);
  for (size_t i = 0; i < kFamilyCount; ++i) {
    models[i] = fit(static_cast<Family>(i), points);
    const Errors errors = measure_errors(models[i].view(), sample, points);
    criteria[i] = {1 / (1 + errors.distance), static_cast<double>(models[i].size),
                   cost.nanoseconds(models[i].family, errors)};
  }
}

std::array<FamilyReport, kFamilyCount> report_families(const Sample& sample,
                                                       const Weights& weights) noexcept {
  const FamilyCriteria criteria = Contest(sample).criteria;
  const PerFamily logits = network_logits(node_features(Points(sample)), weights);
  const PerFamily probabilities = softmax(logits);
  std::array<FamilyReport, kFamilyCount> rows{};
  uint32_t rank = 0;
  for (const Family family : rank_order(criteria, weights)) {
    const auto index = static_cast<size_t>(family);
    rows[rank] = {.family = family,
                  .criteria = criteria[index],
                  .score = score(criteria[index], criteria, normalized(weights)),
                  .rank = rank + 1,
                  .on_skyline = on_skyline(criteria[index], criteria),
                  .probability = probabilities[index],
                  .advised = family == likeliest(logits)};
    ++rank;
  }
  return rows;
}

}  // namespace alix
