#include "policies.h"

#include <algorithm>
#include <vector>

#include "advisor/network.h"

namespace alix {
namespace {

constexpr double kTiny = 1e-300;

}  // namespace

Family advised(const Record& record, size_t triple) {
  return likeliest(network_logits(record.features, weight_grid()[triple]));
}

Family best(const Record& record, size_t triple) { return record.winners[triple]; }

Family base_model(const Record& record, size_t /*triple*/) {
  return record.inner ? Family::kNeural : Family::kLinear;
}

Policy always(Family family) {
  return [family](const Record& /*record*/, size_t /*triple*/) { return family; };
}

Policy commonest_winner(const Records& records) {
  std::array<int, kGridSize> winners{};
  for (size_t i = 0; i < kGridSize; ++i) win_shares(records, i).maxCoeff(&winners[i]);
  return [winners](const Record& /*record*/, size_t triple) {
    return static_cast<Family>(winners[triple]);
  };
}

FamilyShares win_shares(const Records& records, size_t triple) {
  FamilyShares wins = FamilyShares::Zero();
  for (const Record* record : records) ++wins[static_cast<int>(record->winners[triple])];
  return wins / static_cast<double>(records.size());
}

Outcome::Outcome(const Records& records, const Policy& policy) {
  const auto cases = static_cast<double>(records.size() * kGridSize);
  std::vector<double> regrets;
  for (const Record* record : records) {
    for (size_t triple = 0; triple < kGridSize; ++triple) {
      const auto winner = static_cast<int>(record->winners[triple]);
      const auto named = static_cast<int>(policy(*record, triple));
      const auto score_of = [&](int family) {
        return score(record->criteria[family], record->criteria, weight_grid()[triple]);
      };
      confusion(winner, named) += 1 / cases;
      mean_score += score_of(named) / cases;
      regrets.push_back(std::max(score_of(winner) - score_of(named), 0.0));
      mean_regret += regrets.back() / cases;
    }
  }
  const auto percentile = regrets.begin() + static_cast<std::ptrdiff_t>(0.99 * cases);
  std::nth_element(regrets.begin(), percentile, regrets.end());
  regret_99 = *percentile;
}

FamilyShares Outcome::precision() const {
  return confusion.diagonal().array() / confusion.colwise().sum().transpose().array().max(kTiny);
}

FamilyShares Outcome::recall() const {
  return confusion.diagonal().array() / confusion.rowwise().sum().array().max(kTiny);
}

FamilyShares Outcome::f1() const {
  return 2 * precision() * recall() / (precision() + recall()).max(kTiny);
}

}  // namespace alix
