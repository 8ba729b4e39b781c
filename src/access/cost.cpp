#include "access/cost.h"

extern "C" {
#include "nodes/pathnodes.h"
#include "utils/index_selfuncs.h"
}

namespace alix {

// What a btree leaf holds of distinct 8-byte keys.
constexpr double kBtreeLeafEntries = 367;

// alix answers the same conditions in the same order as btree, so btree's estimate applies, given
// this index's own size. It also supplies the correlation.
void estimate_cost(PlannerInfo* planner, IndexPath* path, double loops, Cost* startup, Cost* total,
                   Selectivity* selectivity, double* correlation, double* pages) {
  // The stages above the leaves are cached, so a lookup is charged for one page.
  path->indexinfo->tree_height = 0;
  btcostestimate(planner, path, loops, startup, total, selectivity, correlation, pages);
  // The planner uses the pages only to decide how many workers a scan deserves. That depends on the
  // entries, however tightly they are packed.
  *pages = std::max(*pages, *selectivity * path->indexinfo->rel->tuples / kBtreeLeafEntries);
}

}  // namespace alix
