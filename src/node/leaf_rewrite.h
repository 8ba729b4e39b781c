// Repacks, splits and merges leaves, from pages into other pages. Segments that nothing touches
// are copied as they are. Tombstoned entries are dropped; dead hints may be lost, never added.
#pragma once

#include <cstdint>

#include "node/leaf.h"

namespace alix {

enum class Rewrite : uint8_t { kDone, kNoRoom, kDamaged };

// Packs the tail in, if that leaves room for a tail worth having.
Rewrite repack_leaf(const Page& from, const NodePolicy& policy, Page& to) noexcept;

// Joins two neighbours, if they fit one page.
Rewrite merge_leaves(const Page& left, const Page& right, const NodePolicy& policy,
                     Page& to) noexcept;

// What a leaf would need if it were repacked, judged from its header and its marks.
struct LeafLoad {
  uint32_t bytes;
  uint32_t entries;
};
LeafLoad estimate_load(const Leaf& leaf) noexcept;

// Whether merge_leaves() is worth trying.
bool are_sparse(LeafLoad left, LeafLoad right, const NodePolicy& policy) noexcept;

struct Halves {
  Page left;
  Page right;
};

// Splits a leaf that repack_leaf() had no room in. Fails only if the leaf is damaged.
bool split_leaf(const Page& from, const NodePolicy& policy, Leaf::AllEntries& scratch,
                Halves& to) noexcept;

// A fence between two neighbouring entries that leaves the keys between them to the right-hand
// side. Where the keys differ, it divides no key's entries.
constexpr Entry fence_after(Entry left, Entry right) {
  return left.key == right.key ? left.next() : Entry{0, left.key + 1};
}

}  // namespace alix
