// What the planner asks about an index.
#pragma once

#include "storage/server.h"

namespace alix {

void estimate_cost(PlannerInfo* planner, IndexPath* path, double loops, Cost* startup, Cost* total,
                   Selectivity* selectivity, double* correlation, double* pages);

}  // namespace alix
