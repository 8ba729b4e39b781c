// Scores ways of choosing a family against the best one, over key sets and weight_grid().
#pragma once

#include <Eigen/Core>
#include <functional>

#include "knowledge.h"

namespace alix {

// Given a key set and an index into weight_grid().
using Policy = std::function<Family(const Record&, size_t)>;

Family advised(const Record& record, size_t triple);
Family best(const Record& record, size_t triple);
// The thesis's base model: neural above the leaves, linear in them.
Family base_model(const Record& record, size_t triple);
Policy always(Family family);
// Each triple's commonest winner among these very records, which flatters it.
Policy commonest_winner(const Records& records);

using FamilyShares = Eigen::Array<double, kFamilyCount, 1>;
FamilyShares win_shares(const Records& records, size_t triple);

struct Outcome {
  Outcome(const Records& records, const Policy& policy);

  double accuracy() const { return confusion.trace(); }
  // For each family. One that is never named, or never best, counts as 0.
  FamilyShares precision() const;
  FamilyShares recall() const;
  FamilyShares f1() const;

  // Shares of all cases: a row for the best family, a column for the one named.
  Eigen::Matrix<double, kFamilyCount, kFamilyCount> confusion = decltype(confusion)::Zero();
  double mean_score = 0;
  double mean_regret = 0;
  double regret_99 = 0;  // the 99th percentile
};

}  // namespace alix
