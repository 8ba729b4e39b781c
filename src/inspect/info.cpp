// alix_info and alix_models: what an index holds, in total and node by node.
#include "inspect/info.h"

#include "access/types.h"
#include "inspect/relations.h"
#include "inspect/results.h"

extern "C" {
#include "utils/lsyscache.h"
}

namespace alix {

void Totals::add(const NodeCopy& node) {
  const NodeSummary summary = summarize(node.page);
  const bool is_leaf = node.header().level == 0;
  entries += is_leaf ? summary.entries : 0;
  ++(is_leaf ? leaf_pages : inner_pages);
  height = std::max(height, node.header().level + 1);
  model_bytes += node.header().model_bytes;
  max_error = std::max(max_error, static_cast<int32_t>(summary.max_error));
  modelled += summary.modelled;
  error_sum += summary.mean_error * summary.modelled;
}

const char* key_text(Relation index, Key key) {
  Oid output = InvalidOid;
  bool is_varlena = false;
  getTypeOutputInfo(index->rd_opcintype[0], &output, &is_varlena);
  return OidOutputFunctionCall(output, datum_from_key(type_of(index), key));
}

namespace {

Datum info(FunctionCallInfo fcinfo) {
  const IndexedTable opened = open_index(PG_GETARG_OID(0));
  Totals totals;
  Walk(opened.index).for_each_copy([&](const NodeCopy& node) { totals.add(node); });
  const int64_t pages = RelationGetNumberOfBlocks(opened.index);
  opened.close();

  std::optional<double> bytes_per_entry;
  if (totals.entries > 0) {
    bytes_per_entry = static_cast<double>(pages * kPageBytes) / static_cast<double>(totals.entries);
  }
  const int64_t free_pages = std::max<int64_t>(pages - totals.leaf_pages - totals.inner_pages, 0);
  return single_row(
      fcinfo, {totals.entries, totals.height, totals.leaf_pages, free_pages, bytes_per_entry,
               totals.model_bytes, totals.mean_error(), totals.max_error, int32_t{kFormatVersion}});
}

Datum models(FunctionCallInfo fcinfo) {
  const IndexedTable opened = open_index(PG_GETARG_OID(0));
  const RowSet rows(fcinfo);
  const Walk walk(opened.index);
  MemoryContext per_row =
      AllocSetContextCreate(CurrentMemoryContext, "alix_models row", ALLOCSET_SMALL_SIZES);
  walk.for_each_copy([&](const NodeCopy& node) {
    MemoryContext caller = MemoryContextSwitchTo(per_row);
    const NodeHeader& header = node.header();
    // A fence need not be a value of the column's type, so the range is that of the stored keys.
    const auto end_of_range = [&](bool highest) -> std::optional<std::string_view> {
      const std::optional<Key> key = walk.outermost_key(header.fences, highest);
      if (!key) return std::nullopt;
      return key_text(opened.index, *key);
    };
    const NodeSummary summary = summarize(node.page);
    rows.add({int64_t{node.block}, int32_t{header.level},
              kFamilyNames[static_cast<size_t>(header.family)],
              static_cast<int32_t>(summary.entries), int32_t{header.model_bytes},
              summary.mean_error, static_cast<int32_t>(summary.max_error), end_of_range(false),
              end_of_range(true)});
    MemoryContextSwitchTo(caller);
    MemoryContextReset(per_row);
  });
  MemoryContextDelete(per_row);
  opened.close();
  return 0;
}

}  // namespace
}  // namespace alix

extern "C" {
PG_FUNCTION_INFO_V1(alix_info);
Datum alix_info(FunctionCallInfo call) { return alix::info(call); }

PG_FUNCTION_INFO_V1(alix_models);
Datum alix_models(FunctionCallInfo call) { return alix::models(call); }
}
