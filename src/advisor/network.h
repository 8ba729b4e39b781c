// The meta-learner: features and weights in, a tanh layer, a ReLU layer, one output a family.
#pragma once

#include <array>
#include <cstddef>

#include "advisor/advisor.h"
#include "advisor/features.h"

namespace alix {

inline constexpr size_t kInputCount = kFeatureCount + 3;
inline constexpr size_t kHiddenWidth = 64;

using Inputs = std::array<float, kInputCount>;
using PerFamily = std::array<float, kFamilyCount>;

// The features, then the weights as shares of 1.
Inputs network_inputs(const Features& features, const Weights& weights) noexcept;

// The outputs before softmax, from the compiled-in parameters.
PerFamily network_logits(const Features& features, const Weights& weights) noexcept;

Family likeliest(const PerFamily& logits) noexcept;
PerFamily softmax(const PerFamily& logits) noexcept;

}  // namespace alix
