// A backend's private copies of inner nodes, for all its indexes together.
//
// A copy is only a hint, since the node that a descent ends at is checked under its lock. So the
// cache is never invalidated: copies are refreshed when they mislead, and replaced when unused.
#pragma once

#include "node/leaf_outline.h"
#include "storage/buffers.h"

namespace alix {

// The setting alix.cache_size.
inline int cache_kilobytes = 8192;

// What a child was like when it was last read.
struct Sighting {
  Buffer buffer = InvalidBuffer;
  LeafOutline outline;
};

// A leaf that a descent has ended at, or is about to.
struct RecentLeaf {
  Range fences{};
  Block block = InvalidBlockNumber;
  Sighting sighting;
};

struct CachedNode {
  RecentLeaf recent_leaf;  // Of a root. Appends and ordered probes come to one leaf many times.
  Page page;
  std::array<Sighting, kMaxChildren> sightings;
};

// A returned copy lasts until the next call to either function.
CachedNode* find_cached(Relation index, Block block);

// Copies a locked, readable inner node. Returns null if the cache prefers what it has.
CachedNode* offer_to_cache(Relation index, const Node& node);

}  // namespace alix
