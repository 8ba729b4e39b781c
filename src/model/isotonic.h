// The monotone step of the isotonic family.
#pragma once

#include <span>

namespace alix {

// Replaces values by the non-decreasing sequence nearest to them in weighted least squares. Takes
// at most kMaxSampleKeys values, and as many positive weights.
void pool_adjacent_violators(std::span<float> values, std::span<const float> weights) noexcept;

}  // namespace alix
