#include "storage/merge.h"

#include "storage/block_set.h"
#include "storage/descent.h"
#include "storage/wal.h"

extern "C" {
#include "storage/indexfsm.h"
}

namespace alix {
namespace {

// An index-only scan that has copied entries from the page that goes holds a pin on it, and VACUUM
// would no longer wait for that pin. So the page goes only if nobody has it pinned.
Node try_lock_unpinned(Relation index, const Node& parent, uint32_t slot) {
  Node node = pin_node(index, Inner(*parent.page).block(slot));
  if (!node) report_damage(index, parent.block, "A child is past the end of the file.");
  if (!ConditionalLockBufferForCleanup(node.buffer)) {
    node.unpin();
    return {};
  }
  require_readable(index, node);
  require_child(index, parent, slot, node);
  return node;
}

bool join(Relation index, const Node& left, const Node& right, const NodePolicy& policy, Page& to) {
  const uint8_t level = left.header().level;
  if (!should_merge(level, load_of(*left.page), load_of(*right.page), policy)) return false;
  if (level > 0) {
    Children children;
    children.append(Inner(*left.page));
    children.append(Inner(*right.page));
    write_inner(to, {level, children.all(), right.header().fences.high}, policy);
    return true;
  }
  const Rewrite result = merge_leaves(*left.page, *right.page, policy, to);
  if (result == Rewrite::kDamaged) {
    report_damage(index, left.block,
                  psprintf("A segment here or in block %u is malformed.", right.block));
  }
  return result == Rewrite::kDone;
}

}  // namespace

LeafLoad load_of(const Page& page) {
  return page.header.level == 0 ? estimate_load(Leaf(page)) : LeafLoad{0, page.header.items};
}

bool should_merge(uint8_t level, LeafLoad left, LeafLoad right, const NodePolicy& policy) {
  if (level == 0) return are_sparse(left, right, policy);
  const bool is_one_child = std::min(left.entries, right.entries) == 1;
  return left.entries + right.entries <= inner_capacity(policy) * (is_one_child ? 4 : 3) / 4;
}

std::optional<LeafLoad> merge_at(Relation index, uint8_t level, Entry fence,
                                 const NodePolicy& policy) {
  Node parent = lock_node(
      index, {.target = fence, .level = static_cast<uint8_t>(level + 1), .lock = Lock::kExclusive});
  if (!parent) return std::nullopt;
  const uint32_t slot = Inner(*parent.page).find(fence);
  if (slot == 0 || Inner(*parent.page).low(slot) != fence) {
    parent.release();
    return std::nullopt;
  }

  std::optional<LeafLoad> load;
  Block freed = InvalidBlockNumber;
  Node left = lock_child(index, parent, slot - 1);
  if (Node right = try_lock_unpinned(index, parent, slot)) {
    Page joined;
    if (join(index, left, right, policy, joined)) {
      Children children;
      children.append(Inner(*parent.page));
      children.erase(slot);
      Page new_parent;
      write_inner(new_parent, {parent.header().level, children.all(), parent.header().fences.high},
                  policy, parent.page);
      Page free_page;
      start_page(free_page, kFreeLevel, {});
      if (level == 0) PredicateLockPageCombine(index, right.block, left.block);
      replace_pages(index, {{parent, new_parent}, {left, joined}, {right, free_page}});
      load = load_of(joined);
      freed = right.block;
    }
    right.release();
  }
  left.release();
  parent.release();
  if (load) RecordFreeIndexPage(index, freed);
  return load;
}

Block record_free_pages(Relation index, BufferAccessStrategy strategy) {
  BlockSet linked(index);
  bool has_level = true;
  for (uint8_t level = 1; has_level; ++level) {
    has_level = false;
    for_each_node(index, {.target = {}, .level = level}, [&](Node& node) {
      has_level = true;
      const Inner inner(*node.page);
      for (uint32_t slot = 0; slot < inner.size(); ++slot) linked.add(inner.block(slot));
      node.release();
      pause_vacuum();
    });
  }

  Block free_pages = 0;
  for (Block block = kRootBlock + 1; block < linked.length(); ++block) {
    if (linked.contains(block)) continue;
    pause_vacuum();
    Node node = read_node(index, block, Lock::kShare, strategy);
    const bool is_free = node.page->is_free();
    node.release();
    if (!is_free) continue;
    RecordFreeIndexPage(index, block);
    ++free_pages;
  }
  linked.release();
  IndexFreeSpaceMapVacuum(index);
  return free_pages;
}

}  // namespace alix
