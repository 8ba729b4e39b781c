#include "inspect/results.h"

namespace alix {
namespace {

HeapTuple form_row(TupleDesc layout, std::initializer_list<Cell> cells) {
  constexpr size_t kMaxColumns = 16;
  if (std::cmp_not_equal(cells.size(), layout->natts) || cells.size() > kMaxColumns) {
    elog(ERROR, "the function's SQL definition does not match the alix library");
  }
  std::array<Datum, kMaxColumns> values{};
  std::array<bool, kMaxColumns> nulls{};
  std::ranges::transform(cells, values.begin(), &Cell::datum);
  std::ranges::transform(cells, nulls.begin(), &Cell::is_null);
  return heap_form_tuple(layout, values.data(), nulls.data());
}

}  // namespace

Datum single_row(FunctionCallInfo call, std::initializer_list<Cell> cells) {
  TupleDesc layout = nullptr;
  if (get_call_result_type(call, nullptr, &layout) != TYPEFUNC_COMPOSITE) {
    elog(ERROR, "return type must be a row type");
  }
  return HeapTupleGetDatum(form_row(BlessTupleDesc(layout), cells));
}

RowSet::RowSet(FunctionCallInfo call)
    : result_(reinterpret_cast<ReturnSetInfo*>(call->resultinfo)) {
  InitMaterializedSRF(call, 0);
}

void RowSet::add(std::initializer_list<Cell> cells) const {
  tuplestore_puttuple(result_->setResult, form_row(result_->setDesc, cells));
}

}  // namespace alix
