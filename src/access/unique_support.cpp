#include "access/unique_support.h"

#include "storage/server.h"

extern "C" {
#include "access/xact.h"
#include "catalog/objectaccess.h"
#include "commands/defrem.h"
#include "utils/ruleutils.h"
}

namespace alix {
namespace {

object_access_hook_type next_hook = nullptr;

void refuse_if_unique(Oid created) {
  Relation relation = RelationIdGetRelation(created);
  if (relation == nullptr) return;
  const Oid method = relation->rd_rel->relam;
  if (OidIsValid(method) && method == get_am_oid("alix", true)) {
    CommandCounterIncrement();  // Shows the index's catalog rows, as its creator is about to.
    if (relation->rd_index->indisunique) {
      ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                      errmsg("unique alix indexes need PostgreSQL 18 or later"),
                      errdetail("On this version, a unique index that is not a btree makes every "
                                "ON CONFLICT on its table fail."),
                      errhint("Use a constraint instead: EXCLUDE USING alix (%s WITH =).",
                              pg_get_indexdef_columns(created, true))));
    }
  }
  RelationClose(relation);
}

void on_object_access(ObjectAccessType access, Oid catalog, Oid object, int part, void* argument) {
  if (next_hook != nullptr) next_hook(access, catalog, object, part, argument);
  if (access == OAT_POST_CREATE && catalog == RelationRelationId && part == 0)
    refuse_if_unique(object);
}

}  // namespace

void guard_against_unique_indexes() {
  if (!kServerAllowsUnique) next_hook = std::exchange(object_access_hook, on_object_access);
}

}  // namespace alix
