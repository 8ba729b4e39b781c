#include "inspect/relations.h"

extern "C" {
#include "access/relation.h"
#include "access/sysattr.h"
#include "access/xlog.h"
#include "catalog/index.h"
#include "commands/defrem.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rls.h"
#include "utils/syscache.h"
}

namespace alix {
namespace {

// The columns that an index's key and predicate read. The expressions come from the catalog,
// because the relation cache would simplify them, and so run their functions as the caller.
std::span<const AttrNumber> columns_read_by(Relation index) {
  Bitmapset* read = nullptr;
  for (const AttrNumber source : {Anum_pg_index_indexprs, Anum_pg_index_indpred}) {
    bool is_null = false;
    const Datum tree = SysCacheGetAttr(INDEXRELID, index->rd_indextuple, source, &is_null);
    if (is_null) continue;
    pull_varattnos(static_cast<::Node*>(stringToNode(TextDatumGetCString(tree))), 1, &read);
  }
  auto* columns =
      static_cast<AttrNumber*>(palloc((bms_num_members(read) + 1) * sizeof(AttrNumber)));
  size_t count = 0;
  if (const AttrNumber key = index->rd_index->indkey.values[0]; key != 0) columns[count++] = key;
  for (int member = -1; (member = bms_next_member(read, member)) >= 0;) {
    columns[count++] = static_cast<AttrNumber>(member + FirstLowInvalidHeapAttributeNumber);
  }
  return {columns, count};
}

[[noreturn]] void report_missing_relation(Oid relation) {
  ereport(ERROR, (errcode(ERRCODE_UNDEFINED_TABLE),
                  errmsg("relation with OID %u does not exist", relation)));
}

[[noreturn]] void report_wrong_kind(Oid relation, const char* method) {
  const char* name = get_rel_name(relation);
  if (name == nullptr) report_missing_relation(relation);
  ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
                  errmsg("\"%s\" is not an index of access method %s", name, method)));
}

void require_inspectable(Relation index, const char* method) {
  const char* name = RelationGetRelationName(index);
  if (index->rd_rel->relam != get_index_am_oid(method, false)) {
    report_wrong_kind(RelationGetRelid(index), method);
  }
  if (index->rd_rel->relkind == RELKIND_PARTITIONED_INDEX) {
    ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
                    errmsg("\"%s\" is a partitioned index, which has no pages", name),
                    errhint("Name the index of a partition. pg_partition_tree() lists them.")));
  }
  require_pages_here(index);
  if (!index->rd_index->indisvalid) {
    ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                    errmsg("index \"%s\" is not valid", name),
                    errdetail("A concurrent build or drop is in progress, or has failed."),
                    errhint("Wait for it to end, or rebuild the index with REINDEX.")));
  }
}

}  // namespace

void IndexedTable::close() const {
  relation_close(index, AccessShareLock);
  relation_close(heap, AccessShareLock);
}

Relation open_relation(Oid oid) {
  Relation relation = try_relation_open(oid, AccessShareLock);
  if (relation == nullptr) report_missing_relation(oid);
  return relation;
}

IndexedTable open_index(Oid index, const char* method) {
  // The table is locked first, as by every other command.
  const Oid heap = IndexGetRelation(index, true);
  if (!OidIsValid(heap)) report_wrong_kind(index, method);
  const IndexedTable opened{open_relation(heap), open_relation(index)};
  if (IndexGetRelation(index, true) != heap) report_missing_relation(index);
  require_inspectable(opened.index, method);
  require_select(opened.heap, columns_read_by(opened.index));
  return opened;
}

void require_select(Relation table, std::span<const AttrNumber> columns) {
  const Oid oid = RelationGetRelid(table);
  const auto is_granted = [&](AttrNumber column) {
    return column > 0 && pg_attribute_aclcheck(oid, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
  };
  if (pg_class_aclcheck(oid, GetUserId(), ACL_SELECT) != ACLCHECK_OK &&
      (columns.empty() || !std::ranges::all_of(columns, is_granted))) {
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, RelationGetRelationName(table));
  }
  if (check_enable_rls(oid, InvalidOid, true) == RLS_ENABLED) {
    ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
                    errmsg("permission denied for table %s", RelationGetRelationName(table)),
                    errdetail("This function reads every row, and row security applies to you.")));
  }
}

void require_pages_here(Relation relation) {
  const char* name = RelationGetRelationName(relation);
  if (RELATION_IS_OTHER_TEMP(relation)) {
    ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("cannot read temporary relation \"%s\" of another connection", name)));
  }
  if (!RelationIsPermanent(relation) && RecoveryInProgress()) {
    ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("cannot read unlogged relation \"%s\" during recovery", name)));
  }
}

}  // namespace alix
