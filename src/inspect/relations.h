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

// Raises an error unless this is a valid alix index whose pages and keys the caller may read.
IndexedTable open_alix_index(Oid index);

// Raises insufficient_privilege unless the caller sees every row of these columns.
void require_select(Relation table, std::span<const AttrNumber> columns);

// Raises an error for another connection's temporary relation, and an unlogged one on a standby.
void require_pages_here(Relation relation);

[[noreturn]] void report_missing_relation(Oid relation);

}  // namespace alix
