// Turns C++ values into the rows that SQL functions return.
#pragma once

#include "storage/server.h"

extern "C" {
#include "funcapi.h"
#include "utils/builtins.h"
}

namespace alix {

// One column's value. Its C++ type must be the one that stands for the column's SQL type.
struct Cell {
  // NOLINTBEGIN(google-explicit-constructor)
  Cell(bool value) : datum(BoolGetDatum(value)) {}
  Cell(int32_t value) : datum(Int32GetDatum(value)) {}
  Cell(int64_t value) : datum(Int64GetDatum(value)) {}
  Cell(double value) : datum(Float8GetDatum(value)) {}
  Cell(std::string_view value)
      : datum(PointerGetDatum(
            cstring_to_text_with_len(value.data(), static_cast<int>(value.size())))) {}
  template <typename T>
  Cell(const std::optional<T>& value) : datum(value ? Cell(*value).datum : 0), is_null(!value) {}
  // NOLINTEND(google-explicit-constructor)

  Datum datum;
  bool is_null = false;
};

// The result of a function that returns one row.
Datum single_row(FunctionCallInfo call, std::initializer_list<Cell> cells);

// The result of a function that returns a set of rows. The function itself then returns 0.
class RowSet {
 public:
  explicit RowSet(FunctionCallInfo call);
  void add(std::initializer_list<Cell> cells) const;

 private:
  ReturnSetInfo* result_;
};

}  // namespace alix
