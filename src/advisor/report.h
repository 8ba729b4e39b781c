// All six families side by side on one sample, with the meta-learner's opinion of each.
#pragma once

#include <array>
#include <cstdint>

#include "advisor/ranking.h"

namespace alix {

struct FamilyReport {
  Family family;
  Criteria criteria;
  double score;   // from 0 to 1
  uint32_t rank;  // 1 is the best, and what Selection::kExhaustive picks
  bool on_skyline;
  double probability;
  bool advised;  // what Selection::kAdvised picks
};

// In the order of rank. Defined for any sample; neither allocates nor throws. take_sample() makes
// a sample of sorted keys.
std::array<FamilyReport, kFamilyCount> report_families(const Sample& sample,
                                                       const Weights& weights) noexcept;

// Fits and measures every family.
struct Contest {
  explicit Contest(const Sample& sample) noexcept;

  std::array<Model, kFamilyCount> models;
  FamilyCriteria criteria;
};

}  // namespace alix
