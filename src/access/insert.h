// The access method's aminsert.
#pragma once

#include "storage/server.h"

namespace alix {

bool insert(Relation index, Datum* values, bool* is_null, ItemPointer row, Relation heap,
            IndexUniqueCheck uniqueness, bool is_key_unchanged, IndexInfo* info);

}  // namespace alix
