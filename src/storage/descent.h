// Finds and locks the node whose fences hold an entry.
#pragma once

#include "storage/buffers.h"

namespace alix {

struct Descent {
  Entry target;  // Below kEndEntry.
  uint8_t level = 0;
  Lock lock = Lock::kShare;
  BufferAccessStrategy strategy = nullptr;
  bool use_cache = true;
};

// Returns the readable, live node of that level whose fences hold the target, pinned and locked, or
// no node if the tree is lower than that. The caller holds no page lock. It may hand over a pin,
// which is reused or dropped.
Node lock_node(Relation index, const Descent& descent, Node pinned = {});

// Says that the next descent will be for this leaf entry, so that its page is on its way into the
// processor's cache by then. Touches no buffer.
void expect_descent(Relation index, Entry target);

// The root's level: the number of stages above the leaves. Only as fresh as the cache.
uint8_t root_level(Relation index);

// Calls visit(node) for a level's nodes in key order, each locked. It must release the node.
template <typename Visit>
void for_each_node(Relation index, Descent descent, Visit visit) {
  for (descent.target = kFirstEntry; descent.target < kEndEntry;) {
    CHECK_FOR_INTERRUPTS();
    Node node = lock_node(index, descent);
    if (!node) return;
    descent.target = node.header().fences.high;
    visit(node);
  }
}

}  // namespace alix
