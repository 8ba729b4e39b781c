// Ranks models on accuracy, size and time by the weighted sum method.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "advisor/advisor.h"
#include "model/model.h"

namespace alix {

struct Criteria {
  double accuracy;  // 1 / (1 + mean error in positions)
  double size;      // bytes
  double time;      // nanoseconds to predict a position and correct it
};
using FamilyCriteria = std::array<Criteria, kFamilyCount>;

// The same proportions, summing to 1.
Weights normalized(const Weights& weights) noexcept;

// The weighted sum after linear-max normalisation among rivals: accuracy counts as v / max, size
// and time as 1 - v / max. The weights are used as given.
double score(const Criteria& model, std::span<const Criteria> rivals,
             const Weights& weights) noexcept;

// The families from best to worst. Of equal scores the smaller model comes first.
std::array<Family, kFamilyCount> rank_order(const FamilyCriteria& criteria,
                                            const Weights& weights) noexcept;

// Whether no rival is as good on every criterion and better on one.
bool on_skyline(const Criteria& model, std::span<const Criteria> rivals) noexcept;

}  // namespace alix
