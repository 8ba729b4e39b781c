#include "access/cost.h"

extern "C" {
#include "nodes/pathnodes.h"
#include "utils/index_selfuncs.h"
#include "utils/selfuncs.h"
#include "utils/spccache.h"
}

namespace alix {
namespace {

// What a btree needs for a key with one row, for each row of a repeated key, and has in a leaf.
constexpr double kBtreeTupleBytes = 20;
constexpr double kBtreePostingBytes = 6;
constexpr double kBtreeLeafBytes = 7340;

double btree_pages_per_entry(PlannerInfo* planner, const IndexOptInfo& index) {
  const auto* key = static_cast<const TargetEntry*>(linitial(index.indextlist));
  VariableStatData column;
  examine_variable(planner, reinterpret_cast<::Node*>(key->expr), 0, &column);
  bool is_guess = false;
  const double distinct = get_variable_numdistinct(&column, &is_guess);
  ReleaseVariableStats(column);
  const double keys_per_row = is_guess ? 1 : distinct / index.rel->tuples;
  return std::min(kBtreeTupleBytes, kBtreePostingBytes + kBtreeTupleBytes * keys_per_row) /
         kBtreeLeafBytes;
}

}  // namespace

// alix answers the same conditions in the same order as btree, so btree's estimate applies, given
// this index's own size. It also supplies the correlation.
void estimate_cost(PlannerInfo* planner, IndexPath* path, double loops, Cost* startup, Cost* total,
                   Selectivity* selectivity, double* correlation, double* pages) {
  IndexOptInfo& index = *path->indexinfo;
  // The stages above the leaves are cached, so a lookup is charged for one page.
  index.tree_height = 0;
  btcostestimate(planner, path, loops, startup, total, selectivity, correlation, pages);
  const double entries = *selectivity * index.rel->tuples;
  if (entries * kBtreeTupleBytes <= kBtreeLeafBytes) return;

  // The planner uses the pages only to decide how many workers a scan deserves. That depends on the
  // entries, however tightly they are packed.
  const double btree_pages = entries * btree_pages_per_entry(planner, index);
  *pages = std::max(*pages, btree_pages);
  if (path->path.pathtype == T_IndexOnlyScan || loops > 1) return;

  // A long scan that fetches rows spends its time in the table, whatever the index. Credited with
  // the pages that it saves, it would displace sequential scans that are several times quicker.
  const double own_pages = entries * index.pages / std::max(index.tuples, 1.0);
  double page_cost = 0;
  get_tablespace_page_costs(index.reltablespace, &page_cost, nullptr);
  *total += std::max(btree_pages - own_pages, 0.0) * page_cost;
}

}  // namespace alix
