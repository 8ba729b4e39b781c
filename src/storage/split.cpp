#include "storage/split.h"

#include "node/leaf_rewrite.h"
#include "storage/descent.h"
#include "storage/wal.h"

namespace alix {
namespace {

bool is_full(const Node& inner, const NodePolicy& policy) {
  return inner.header().items >= inner_capacity(policy);
}

// Appends come to the last child of a level's last node: they leave the left half nearly full.
void halve_inner(const Page& page, Entry target, const NodePolicy& policy, Halves& halves) {
  const Inner node(page);
  Children children;
  children.append(node);
  const bool is_append = node.find(target) + 2 >= node.size();
  const uint32_t cut = is_append ? std::min(inner_fill(policy), node.size() - 1) : node.size() / 2;
  const uint8_t level = page.header.level;
  write_inner(halves.left, {level, children.all().first(cut), node.low(cut)}, policy);
  write_inner(halves.right, {level, children.all().subspan(cut), page.header.fences.high}, policy);
}

// The low half stays in the child's block, which is what VACUUM's interlock relies on. The parent
// has room. Both are locked exclusively, and stay so.
void install_halves(Relation index, const Node& parent, const Node& child, Halves& halves,
                    const NodePolicy& policy) {
  Node right = allocate_node(index);
  Children children;
  children.append(Inner(*parent.page));
  children.insert(Inner(*parent.page).find(child.header().fences.low) + 1,
                  {halves.right.header.fences.low, right.block});
  Page new_parent;
  write_inner(new_parent, {parent.header().level, children.all(), parent.header().fences.high},
              policy, parent.page);
  if (child.header().level == 0) PredicateLockPageSplit(index, child.block, right.block);
  replace_pages(index, {{parent, new_parent}, {child, halves.left}, {right, halves.right}});
  right.release();
}

// The root stays at its block, and its children move to two new nodes below it.
void grow_root(Relation index, Entry target, const NodePolicy& policy) {
  Node root = read_node(index, kRootBlock, Lock::kExclusive);
  if (is_full(root, policy)) {
    if (root.header().level == kMaxLevel) {
      ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                      errmsg("index \"%s\" cannot have more than %d stages",
                             RelationGetRelationName(index), kMaxLevel + 1)));
    }
    Halves halves;
    halve_inner(*root.page, target, policy, halves);
    Node left = allocate_node(index);
    Node right = allocate_node(index);
    const std::array children{Child{kFirstEntry, left.block},
                              Child{halves.right.header.fences.low, right.block}};
    Page new_root;
    write_inner(new_root, {static_cast<uint8_t>(root.header().level + 1), children, kEndEntry},
                policy);
    replace_pages(index, {{root, new_root}, {left, halves.left}, {right, halves.right}});
    left.release();
    right.release();
  }
  root.release();
}

// Returns the node of level 1 that holds target, locked exclusively and with room for one more
// child. Full nodes above it are split first, from the top down.
Node lock_roomy_parent(Relation index, Entry target, const NodePolicy& policy) {
  for (uint8_t level = 1;;) {
    CHECK_FOR_INTERRUPTS();
    Node parent = lock_node(index, {.target = target, .level = level, .lock = Lock::kExclusive});
    if (!parent) {
      grow_root(index, target, policy);
      level = 1;
    } else if (is_full(parent, policy)) {
      parent.release();
      ++level;
    } else if (level == 1) {
      return parent;
    } else {
      Node child = lock_child(index, parent, Inner(*parent.page).find(target));
      if (is_full(child, policy)) {
        Halves halves;
        halve_inner(*child.page, target, policy, halves);
        install_halves(index, parent, child, halves, policy);
      }
      child.release();
      parent.release();
      --level;
    }
  }
}

}  // namespace

bool try_repack(Relation index, const Node& leaf, const NodePolicy& policy) {
  Page repacked;
  const Rewrite result = repack_leaf(*leaf.page, policy, repacked);
  if (result == Rewrite::kDamaged) report_bad_segment(index, leaf.block);
  if (result == Rewrite::kDone) replace_pages(index, {{leaf, repacked}});
  return result == Rewrite::kDone;
}

void split_full_leaf(Relation index, Node& leaf, const NodePolicy& policy) {
  const Block block = leaf.block;
  const uint32_t revision = leaf.header().revision;
  const Entry target = leaf.header().fences.low;
  leaf.release();

  Node parent = lock_roomy_parent(index, target, policy);
  Node child = lock_child(index, parent, Inner(*parent.page).find(target));
  if (child.block == block && child.header().revision == revision) {
    Halves halves;
    if (!split_leaf(*child.page, policy, leaf_scratch(), halves)) {
      report_damage(index, block, "The leaf's entries are malformed or out of order.");
    }
    install_halves(index, parent, child, halves, policy);
  }
  child.release();
  parent.release();
}

}  // namespace alix
