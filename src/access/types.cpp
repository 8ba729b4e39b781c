#include "access/types.h"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/builtins.h"
}

namespace alix {

std::optional<Type> find_type(Oid type) {
  switch (type) {
    case INT2OID:
      return Type::kInt2;
    case INT4OID:
      return Type::kInt4;
    case INT8OID:
      return Type::kInt8;
    case DATEOID:
      return Type::kDate;
    case TIMESTAMPOID:
      return Type::kTimestamp;
    case TIMESTAMPTZOID:
      return Type::kTimestampTz;
    case FLOAT4OID:
      return Type::kFloat4;
    case FLOAT8OID:
      return Type::kFloat8;
    default:
      return std::nullopt;
  }
}

Type require_type(Oid type) {
  if (const std::optional<Type> found = find_type(type)) return *found;
  ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                  errmsg("alix does not support type %s", format_type_be(type)),
                  errhint("It supports smallint, integer, bigint, real, double precision, date, "
                          "timestamp and timestamptz.")));
}

void report_bad_offset(OffsetNumber offset) {
  ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                  errmsg("alix cannot index a row at offset %u of its block", offset),
                  errdetail("Offsets from 1 to %u are supported.", MaxOffsetNumber)));
}

}  // namespace alix
