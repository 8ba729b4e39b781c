// Removes entries of dead rows from a full leaf, without waiting for VACUUM. The leaf is locked
// exclusively throughout, so VACUUM cannot free the rows' heap slots meanwhile.
#pragma once

#include "storage/buffers.h"

namespace alix {

// Tombstones the entries that scans have hinted dead.
void prune_hinted(Relation index, Relation heap, const Node& leaf);

// Looks for dead versions among the duplicates near an entry that an UPDATE is about to add, and
// tombstones them. Returns whether it found any.
bool prune_old_versions(Relation index, Relation heap, const Node& leaf, Entry arriving);

}  // namespace alix
