// Gives space back: joins neighbouring nodes, and finds free pages. Only VACUUM does this.
#pragma once

#include "node/leaf_rewrite.h"
#include "storage/buffers.h"

namespace alix {

// How full a locked node is.
LeafLoad load_of(const Page& page);

// Whether neighbours of this level, and with these loads, are worth joining.
bool should_merge(uint8_t level, LeafLoad left, LeafLoad right, const NodePolicy& policy);

// Joins the node of this level that starts at `fence` to its left neighbour, and frees its page, in
// one WAL record. Returns the joined node's load, or nothing if the two have different parents, no
// longer are sparse, or the page is pinned. The caller holds no page lock.
std::optional<LeafLoad> merge_at(Relation index, uint8_t level, Entry fence,
                                 const NodePolicy& policy);

// Enters every free page in the free space map, which forgets them in a crash. Reads the inner
// nodes and the pages that they do not point to. Returns how many are free.
Block record_free_pages(Relation index, BufferAccessStrategy strategy);

}  // namespace alix
