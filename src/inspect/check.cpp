// alix_check: verifies an index while it is in use.
//
// A node's level and fences change only together with its parent, in one WAL record, and each such
// change raises both revisions. So two copies that disagree show damage only if the first is still
// current after the second was read.
#include "inspect/check_rows.h"
#include "inspect/relations.h"
#include "storage/block_set.h"

namespace alix {
namespace {

class TreeCheck {
 public:
  explicit TreeCheck(const Walk& walk) : walk_(walk), reached_(walk.index()) {}

  // From the top down, so that a damaged parent is blamed before its children.
  void run() {
    for (uint8_t level = walk_.top_level(); level > 0; --level) {
      NodeCopy parent;
      for (Entry next = kFirstEntry; next < kEndEntry && walk_.copy_node(level, next, parent);) {
        next = check_children(parent, next);
      }
    }
    for (Block block = kRootBlock + 1; block < reached_.length(); ++block) {
      if (!reached_.contains(block)) check_unreached(block);
    }
    reached_.release();
  }

 private:
  bool is_current(const NodeCopy& copy) const {
    NodeCopy again;
    walk_.copy_block(copy.block, again);
    return again.header().revision == copy.header().revision;
  }

  // Checks the children from the one that holds `next`, until the parent turns out to have changed.
  // Returns where to go on. No two slots have the same level and fences, so a node that agrees with
  // its slot is reachable through no other.
  Entry check_children(const NodeCopy& parent, Entry next) {
    const Inner inner(parent.page);
    const Block length = RelationGetNumberOfBlocks(walk_.index());
    NodeCopy child;
    for (uint32_t slot = inner.find(next); slot < inner.size(); ++slot) {
      if (inner.block(slot) >= length) {
        report_damage(walk_.index(), parent.block, "A child is past the end of the file.");
      }
      walk_.copy_block(inner.block(slot), child);
      if (!inner.describes(slot, child.page)) {
        if (!is_current(parent)) break;
        report_wrong_child(walk_.index(), parent.block, child.block);
      }
      walk_.verify(child);
      reached_.add(child.block);
      next = child.header().fences.high;
    }
    return next;
  }

  // The block is free, or has joined the tree behind the walk.
  void check_unreached(Block block) const {
    NodeCopy node;
    walk_.copy_block(block, node);
    if (node.page.is_free()) return;
    walk_.verify(node);
    NodeCopy owner;
    const bool is_linked = walk_.copy_node(node.header().level, node.header().fences.low, owner) &&
                           owner.block == block;
    if (!is_linked && is_current(node)) {
      report_damage(walk_.index(), block, "The node is live, but no parent leads to it.");
    }
  }

  const Walk& walk_;
  BlockSet reached_;
};

Datum check(FunctionCallInfo fcinfo) {
  const IndexedTable opened = open_index(PG_GETARG_OID(0));
  // The transaction's own snapshot may be older than the index, and then sees rows that the build
  // rightly left out (pg_index.indcheckxmin). One taken after the index was opened never does.
  Snapshot snapshot = PG_GETARG_BOOL(1) ? RegisterSnapshot(GetLatestSnapshot()) : nullptr;
  const Walk walk(opened.index);
  TreeCheck(walk).run();
  if (snapshot != nullptr) {
    check_rows(opened.heap, walk, snapshot);
    UnregisterSnapshot(snapshot);
  }
  opened.close();
  PG_RETURN_VOID();
}

}  // namespace
}  // namespace alix

extern "C" {
PG_FUNCTION_INFO_V1(alix_check);
Datum alix_check(FunctionCallInfo call) { return alix::check(call); }
}
