// Ways in which values can be spread. Each function returns count ascending values.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "random.h"

namespace alix {

using Values = std::vector<double>;

inline constexpr auto kDistributionNames =
    std::to_array<std::string_view>({"uniform", "beta", "wald", "pareto", "lognormal", "logistic"});

// A whole column from one of the thesis's distributions, an index into kDistributionNames.
Values distribution_values(Draws& draws, size_t count, size_t distribution);
// A run from anywhere in a much longer column of a smooth distribution, its tails included.
Values slice_values(Draws& draws, size_t count);
// A counter or a clock: even steps, perhaps with jitter, deleted rows and a few jumps.
Values serial_values(Draws& draws, size_t count);
// Heavy-tailed gaps, whose scale may persist from one to the next.
Values gap_values(Draws& draws, size_t count);
// Arrivals whose rate switches, wanders or follows a daily cycle.
Values burst_values(Draws& draws, size_t count);
// A few values, each repeated, some far more often than others.
Values repeated_values(Draws& draws, size_t count);
// Overlapping clusters of different widths and weights.
Values mixture_values(Draws& draws, size_t count);
// The places that a few random walks visit, as coordinates along tracks are.
Values track_values(Draws& draws, size_t count);

}  // namespace alix
