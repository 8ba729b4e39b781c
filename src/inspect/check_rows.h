// Compares a table with its index.
#pragma once

#include "inspect/walk.h"

namespace alix {

// Raises index_corrupted unless a scan would find every row that the snapshot sees, under its key.
// Keeps to maintenance_work_mem, and sorts in a temporary file beyond it.
void check_rows(Relation heap, const Walk& walk, Snapshot snapshot);

}  // namespace alix
