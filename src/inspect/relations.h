// Opens the relations that a diagnostic function names, if its caller may see their keys.
//
// Everything is opened with AccessShareLock, which blocks no write.
#pragma once

#include "storage/buffers.h"

namespace alix {

struct IndexedTable {
  Relation heap;
  Relation index;

  void close() const;
};

// Raises undefined_table if it has been dropped.
Relation open_relation(Oid oid);

// Raises an error unless this is a valid index of that access method, whose pages and keys the
// caller may read.
IndexedTable open_index(Oid index, const char* method = "alix");

// Raises insufficient_privilege unless the caller sees every row of these columns.
void require_select(Relation table, std::span<const AttrNumber> columns);

// Raises an error for another connection's temporary relation, and an unlogged one on a standby.
void require_pages_here(Relation relation);

}  // namespace alix
