// alix_estimate: the size of an index that has not been built.
#include "inspect/relations.h"
#include "inspect/results.h"
#include "inspect/sampling.h"

extern "C" {
#include "access/nbtree.h"
#include "access/relation.h"
#include "catalog/pg_inherits.h"
#include "utils/lsyscache.h"
}

namespace alix {
namespace {

Relation open_table(Oid oid) {
  Relation table = open_relation(oid);
  const char kind = table->rd_rel->relkind;
  if (kind != RELKIND_RELATION && kind != RELKIND_MATVIEW && kind != RELKIND_PARTITIONED_TABLE) {
    ereport(ERROR,
            (errcode(ERRCODE_WRONG_OBJECT_TYPE),
             errmsg("\"%s\" is not a table or materialized view", RelationGetRelationName(table))));
  }
  return table;
}

AttrNumber find_column(Relation table, const char* name) {
  const AttrNumber column = get_attnum(RelationGetRelid(table), name);
  if (column <= 0) {
    ereport(ERROR,
            (errcode(ERRCODE_UNDEFINED_COLUMN),
             errmsg("table \"%s\" has no column \"%s\"", RelationGetRelationName(table), name)));
  }
  const char generated = get_attgenerated(RelationGetRelid(table), column);
  if (generated != '\0' && generated != ATTRIBUTE_GENERATED_STORED) {
    ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("column \"%s\" is virtual, so it cannot be indexed", name)));
  }
  return column;
}

// For one table that is already locked. Without storage of its own, it gets no index pages.
Sizes estimate_part(Oid oid, const char* column, Type type) {
  Relation table = relation_open(oid, NoLock);
  Sizes sizes{};
  if (RELKIND_HAS_STORAGE(table->rd_rel->relkind)) {
    require_pages_here(table);
    MemoryContext context =
        AllocSetContextCreate(CurrentMemoryContext, "alix_estimate", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(context);
    auto* model = make<SizeModel>(type, NodePolicy{}.fill_percent);
    sample_column(table, find_column(table, column), type, *model);
    sizes = model->sizes();
    MemoryContextSwitchTo(caller);
    MemoryContextDelete(context);
  }
  relation_close(table, NoLock);
  return sizes;
}

Datum estimate_column(FunctionCallInfo fcinfo) {
  const Oid oid = PG_GETARG_OID(0);
  const char* name = NameStr(*PG_GETARG_NAME(1));
  Relation table = open_table(oid);
  const AttrNumber column = find_column(table, name);
  require_select(table, {&column, 1});
  const Type type = require_type(getBaseType(get_atttype(oid, column)));

  List* parts = table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE
                    ? find_all_inheritors(oid, AccessShareLock, nullptr)
                    : lappend_oid(NIL, oid);
  Sizes total{};
  for (int i = 0; i < list_length(parts); ++i) {
    const Sizes sizes = estimate_part(list_nth_oid(parts, i), name, type);
    total.alix_bytes += sizes.alix_bytes;
    total.btree_bytes += sizes.btree_bytes;
  }
  relation_close(table, AccessShareLock);
  return single_row(fcinfo, {total.alix_bytes, total.btree_bytes});
}

Datum estimate_btree(FunctionCallInfo fcinfo) {
  const IndexedTable opened = open_index(PG_GETARG_OID(0), "btree");
  Relation btree = opened.index;
  if (btree->rd_index->indnatts != 1) {
    ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("index \"%s\" has several columns, and alix takes only one",
                           RelationGetRelationName(btree))));
  }
  auto* model = make<SizeModel>(type_of(btree), BTGetFillFactor(btree));
  sample_btree(btree, *model);
  const Sizes sizes{model->sizes().alix_bytes, int64_t{RelationGetNumberOfBlocks(btree)} * BLCKSZ};
  pfree(model);
  opened.close();
  return single_row(fcinfo, {sizes.alix_bytes, sizes.btree_bytes});
}

}  // namespace
}  // namespace alix

extern "C" {
PG_FUNCTION_INFO_V1(alix_estimate_column);
Datum alix_estimate_column(FunctionCallInfo call) { return alix::estimate_column(call); }

PG_FUNCTION_INFO_V1(alix_estimate_btree);
Datum alix_estimate_btree(FunctionCallInfo call) { return alix::estimate_btree(call); }
}
