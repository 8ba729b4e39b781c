#include "advisor/advisor.h"

#include "advisor/network.h"
#include "advisor/report.h"
#include "model/families.h"

namespace alix {

Model choose_model(const Sample& sample, const Preference& preference) noexcept {
  if (preference.selection == Selection::kForced) return fit(preference.forced, sample);
  if (preference.selection == Selection::kExhaustive) {
    const Contest contest(sample);
    return contest.models[static_cast<size_t>(rank_order(contest.criteria, preference.weights)[0])];
  }
  const Points points(sample);
  return fit(likeliest(network_logits(node_features(points), preference.weights)), points);
}

}  // namespace alix
