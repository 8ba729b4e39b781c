// The library's entry points: loading it, and describing the access method.
#include "access/build.h"
#include "access/cost.h"
#include "access/insert.h"
#include "access/options.h"
#include "access/scan.h"
#include "access/unique_support.h"
#include "access/vacuum.h"
#include "access/validate.h"

extern "C" {
#include "access/nbtree.h"

PG_MODULE_MAGIC;
PG_FUNCTION_INFO_V1(alix_handler);

void _PG_init() {  // NOLINT(bugprone-reserved-identifier)
  alix::register_options();
  alix::guard_against_unique_indexes();
}

Datum alix_handler(FunctionCallInfo /*call*/) {
  IndexAmRoutine* routine = makeNode(IndexAmRoutine);
  routine->amstrategies = BTMaxStrategyNumber;
  routine->amsupport = BTSORTSUPPORT_PROC;
  routine->amcanorder = true;
  routine->amcanbackward = true;
  routine->amcanunique =
      true;  // Where the server cannot cope, our own error says what to do instead.
  routine->amoptionalkey = true;
  routine->amsearcharray = true;
  routine->amsearchnulls = true;
  routine->amclusterable = true;
  routine->ampredlocks = true;
  routine->amcanparallel = true;
  routine->amparallelvacuumoptions =
      VACUUM_OPTION_PARALLEL_BULKDEL | VACUUM_OPTION_PARALLEL_COND_CLEANUP;

  routine->ambuild = alix::build;
  routine->ambuildempty = alix::build_empty;
  routine->ambuildphasename = alix::build_phase_name;
  routine->aminsert = alix::insert;
  routine->ambulkdelete = alix::bulk_delete;
  routine->amvacuumcleanup = alix::vacuum_cleanup;
  routine->amcanreturn = [](Relation, int) { return true; };
  routine->amcostestimate = alix::estimate_cost;
  routine->amoptions = alix::parse_options;
  routine->amvalidate = alix::validate_class;
  alix::set_scan_callbacks(routine);
  alix::set_newer_members(routine);
  PG_RETURN_POINTER(routine);
}
}
