// Turns one comparison with a constant, of any type in the column's family, into keys.
#pragma once

#include "access/types.h"

namespace alix {

struct Comparison {
  Type column;
  Type constant;
  StrategyNumber strategy;
};

inline constexpr KeySpan kAllKeys{.last = kMaxKey, .first = 0};
inline constexpr KeySpan kNoKeys{.last = 0, .first = 1};

// The keys for which `column <strategy> value` is true. Near a change of the clocks that set has
// holes; then this returns its hull, and sets is_lossy.
KeySpan matching_keys(const Comparison& comparison, Datum value, bool& is_lossy);

}  // namespace alix
