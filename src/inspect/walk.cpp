#include "inspect/walk.h"

#include "node/verify.h"

namespace alix {

void Walk::take(Node& node, NodeCopy& copy) {
  copy.block = node.block;
  copy.page = *node.page;
  node.release();
}

uint8_t Walk::top_level() const {
  NodeCopy root;
  copy_block(kRootBlock, root);
  if (root.page.is_free() || root.header().level == 0 || root.header().fences != kEverything) {
    report_damage(index_, kRootBlock, "It is not the root of a tree.");
  }
  verify(root);
  return root.header().level;
}

void Walk::copy_block(Block block, NodeCopy& copy) const {
  CHECK_FOR_INTERRUPTS();
  Node node = read_node(index_, block, Lock::kShare, ring_);
  take(node, copy);
}

bool Walk::copy_node(uint8_t level, Entry target, NodeCopy& copy) const {
  CHECK_FOR_INTERRUPTS();
  Node node = lock_node(index_, descent(level, target));
  if (!node) return false;
  take(node, copy);
  verify(copy);
  return true;
}

void Walk::verify(const NodeCopy& copy) const {
  if (const char* damage = find_damage(copy.page, leaf_scratch())) {
    report_damage(index_, copy.block, damage);
  }
}

std::optional<Key> Walk::outermost_key(Range range, bool highest) const {
  range.high = std::min(range.high, kFirstNull);
  std::array<Entry, kMaxReadEntries> found;
  while (!range.empty()) {
    CHECK_FOR_INTERRUPTS();
    Node leaf = lock_node(index_, descent(0, highest ? range.high.previous() : range.low));
    const uint32_t count = require_sound(
        Leaf(*leaf.page).read(range, {.backward = highest}, found.data()), index_, leaf.block);
    leaf.release();
    if (count > 0) return found[0].key;
  }
  return std::nullopt;
}

std::span<const Entry> entries_of(const NodeCopy& leaf, Filter filter) {
  Leaf::AllEntries& scratch = leaf_scratch();
  return {scratch.data(), Leaf(leaf.page).read_all(filter, scratch).value_or(0)};
}

}  // namespace alix
