// alix_features and alix_rank: what the advisor makes of an array of keys.
#include "access/options.h"
#include "advisor/meta_features.h"
#include "advisor/report.h"
#include "inspect/results.h"

extern "C" {
#include "utils/array.h"
}

namespace alix {
namespace {

// The work on an array cannot be cancelled, and this many keys take a fraction of a second.
constexpr int kMaxArrayKeys = 1'000'000;

// A copy of the elements that are not NULL, in any number of dimensions.
std::span<double> keys_of(ArrayType* array) {
  const int elements = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
  if (elements > kMaxArrayKeys) {
    ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                    errmsg("array has %d elements, but the limit is %d", elements, kMaxArrayKeys)));
  }
  auto* keys = static_cast<double*>(palloc(elements * sizeof(double)));
  size_t count = 0;
  ArrayIterator iterator = array_create_iterator(array, 0, nullptr);
  Datum value = 0;
  for (bool is_null = false; array_iterate(iterator, &value, &is_null);) {
    if (!is_null) keys[count++] = DatumGetFloat8(value);
  }
  array_free_iterator(iterator);
  return {keys, count};
}

Datum features(FunctionCallInfo fcinfo) {
  const MetaFeatures of = meta_features(keys_of(PG_GETARG_ARRAYTYPE_P(0)));
  return single_row(fcinfo, {of.cor, of.lr, of.snnr, static_cast<int32_t>(of.dd), of.var, of.cc,
                             of.kurt, static_cast<int32_t>(of.inst)});
}

Datum rank(FunctionCallInfo fcinfo) {
  const Weights weights{PG_GETARG_FLOAT8(1), PG_GETARG_FLOAT8(2), PG_GETARG_FLOAT8(3)};
  require_valid(weights);
  const std::span<const double> values = keys_of(PG_GETARG_ARRAYTYPE_P(0));
  const std::span keys(static_cast<Key*>(palloc(values.size() * sizeof(Key))), values.size());
  std::ranges::transform(values, keys.begin(), key_from_float);
  std::ranges::sort(keys);

  const RowSet rows(fcinfo);
  std::array<Key, kMaxSampleKeys> buffer;
  for (const FamilyReport& row : report_families(take_sample(keys, buffer), weights)) {
    rows.add({kFamilyNames[static_cast<size_t>(row.family)], row.criteria.accuracy,
              static_cast<int32_t>(row.criteria.size), row.criteria.time, row.score,
              static_cast<int32_t>(row.rank), row.on_skyline, row.probability, row.advised});
  }
  return 0;
}

}  // namespace
}  // namespace alix

extern "C" {
PG_FUNCTION_INFO_V1(alix_features);
Datum alix_features(FunctionCallInfo call) { return alix::features(call); }

PG_FUNCTION_INFO_V1(alix_rank);
Datum alix_rank(FunctionCallInfo call) { return alix::rank(call); }
}
