// Reads an index's nodes as private copies, so that slow work holds no lock.
//
// Only one page is locked at a time, as a standby requires, and the connection's cache of inner
// nodes is bypassed. Under concurrent writes the copies come from different moments.
#pragma once

#include "storage/descent.h"

namespace alix {

struct NodeCopy {
  Block block;
  Page page;

  const NodeHeader& header() const { return page.header; }
};

class Walk {
 public:
  explicit Walk(Relation index) : index_(index), ring_(GetAccessStrategy(BAS_BULKREAD)) {}

  Relation index() const { return index_; }

  // The root's level, after verifying the root.
  uint8_t top_level() const;

  // Copies a block, which may be free. Checks only what require_readable() does.
  void copy_block(Block block, NodeCopy& copy) const;

  // Copies and verifies the node of that level that holds target. False if the tree is lower.
  bool copy_node(uint8_t level, Entry target, NodeCopy& copy) const;

  // Raises index_corrupted if a live node is at odds with itself.
  void verify(const NodeCopy& copy) const;

  // Calls visit(copy) for a level's nodes in key order, each verified.
  template <typename Visit>
  void for_each_copy(uint8_t level, Visit visit) const {
    NodeCopy copy;
    for_each_node(index_, descent(level, {}), [&](Node& node) {
      take(node, copy);
      verify(copy);
      visit(std::as_const(copy));
    });
  }

  // The same for every level, from the root down.
  template <typename Visit>
  void for_each_copy(Visit visit) const {
    for (int level = top_level(); level >= 0; --level) for_each_copy(level, visit);
  }

  // The lowest or highest key in a range that is neither NULL nor removed.
  std::optional<Key> outermost_key(Range range, bool highest) const;

 private:
  Descent descent(uint8_t level, Entry target) const {
    return {.target = target, .level = level, .strategy = ring_, .use_cache = false};
  }
  static void take(Node& node, NodeCopy& copy);

  Relation index_;
  BufferAccessStrategy ring_;
};

// The entries of a verified leaf that pass the filter, ascending. They are in leaf_scratch().
std::span<const Entry> entries_of(const NodeCopy& leaf, Filter filter);

}  // namespace alix
