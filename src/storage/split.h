// Makes room: repacks a leaf, splits a node, or adds a stage. Each is one WAL record.
#pragma once

#include "storage/buffers.h"

namespace alix {

// Repacks an exclusively locked leaf, if that gives its tail room. The lock stays held.
bool try_repack(Relation index, const Node& leaf, const NodePolicy& policy);

// Splits an exclusively locked leaf that try_repack() has failed on, and releases it. The leaf must
// be let go before its parent is locked; if it changes meanwhile, it is left alone.
void split_full_leaf(Relation index, Node& leaf, const NodePolicy& policy);

}  // namespace alix
