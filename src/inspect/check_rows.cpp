#include "inspect/check_rows.h"

#include "access/build_spool.h"
#include "access/types.h"

extern "C" {
#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/index.h"
#include "utils/guc.h"
}

namespace alix {
namespace {

struct Collector {
  Type type;
  Spool* spool;

  static void add_row(Relation /*index*/, ItemPointer row, Datum* values, bool* is_null,
                      bool /*is_alive*/, void* state) {
    const auto& self = *static_cast<Collector*>(state);
    self.spool->add(make_entry(self.type, values[0], is_null[0], *row));
  }
};

// Collects the entries that a concurrent build would make: the server applies the predicate,
// computes the expression, and names a HOT chain by its first row. That runs the table owner's
// functions, so it is done with the owner's rights. An error restores the caller's.
void collect_entries(Relation heap, Relation index, Snapshot snapshot, Spool& spool) {
  Oid caller = InvalidOid;
  int security = 0;
  GetUserIdAndSecContext(&caller, &security);
  SetUserIdAndSecContext(heap->rd_rel->relowner, security | SECURITY_RESTRICTED_OPERATION);
  const int settings = NewGUCNestLevel();
  set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION,
                    GUC_ACTION_SAVE, true, 0, false);

  IndexInfo* info = BuildIndexInfo(index);
  info->ii_Concurrent = true;
  info->ii_Unique = false;
  info->ii_ExclusionOps = nullptr;
  Collector collector{type_of(index), &spool};
  table_index_build_scan(heap, index, info, true, false, Collector::add_row, &collector,
                         table_beginscan_strat(heap, snapshot, 0, nullptr, true, true));

  AtEOXact_GUC(false, settings);
  SetUserIdAndSecContext(caller, security);
}

// An entry outlasts every snapshot that sees its row, so it is in whichever leaf holds its place.
void require_entries(Relation heap, const Walk& walk, Stream& expected) {
  const Filter filter = TransactionStartedDuringRecovery() ? kUnburied : kUnmarked;
  NodeCopy leaf;
  Entry leaf_end = kFirstEntry;
  std::span<const Entry> stored;
  for (std::span<const Entry> window; !(window = expected.next()).empty();) {
    for (const Entry& entry : window) {
      if (entry >= leaf_end) {
        walk.copy_node(0, entry, leaf);
        leaf_end = leaf.header().fences.high;
        stored = entries_of(leaf, filter);
      }
      while (!stored.empty() && stored.front() < entry) stored = stored.subspan(1);
      if (!stored.empty() && stored.front() == entry) continue;
      report_damage(
          walk.index(), leaf.block,
          psprintf("Row (%u,%u) of table \"%s\" has no entry under its key.", heap_block(entry),
                   pointer_of(entry).ip_posid, RelationGetRelationName(heap)));
    }
  }
}

}  // namespace

void check_rows(Relation heap, const Walk& walk, Snapshot snapshot) {
  MemoryContext context =
      AllocSetContextCreate(CurrentMemoryContext, "alix_check rows", ALLOCSET_DEFAULT_SIZES);
  MemoryContext caller = MemoryContextSwitchTo(context);
  Spool spool(size_t{1024} * maintenance_work_mem,
              size_t{RelationGetNumberOfBlocks(heap)} * MaxHeapTuplesPerPage);
  collect_entries(heap, walk.index(), snapshot, spool);
  MergedStream expected(spool.finish());
  require_entries(heap, walk, expected);
  spool.close();
  MemoryContextSwitchTo(caller);
  MemoryContextDelete(context);
}

}  // namespace alix
