#include "advisor/report.h"

#include "advisor/network.h"
#include "model/families.h"

namespace alix {

Contest::Contest(const Sample& sample) noexcept {
  const Points points(sample);
  for (size_t i = 0; i < kFamilyCount; ++i) {
    models[i] = fit(static_cast<Family>(i), points);
    criteria[i] = criteria_of(models[i].view(), measure_errors(models[i].view(), sample, points));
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
