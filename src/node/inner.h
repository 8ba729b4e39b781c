// An inner node, the root or an expert:
//
//   NodeHeader
//   model      in a slot of kMaxModelBytes, over the low fences of all children but the first
//   children   [items]  20 bytes each: low fence (TID, key), block
//
// A child's high fence is the next child's low fence, or the node's own high fence.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "codec/bits.h"
#include "codec/search.h"
#include "node/page.h"

namespace alix {

struct Child {
  Entry low;
  Block block;
};

inline constexpr uint32_t kChildBytes = sizeof(Entry) + sizeof(Block);
inline constexpr uint32_t kChildrenOffset = sizeof(NodeHeader) + kMaxModelBytes;
inline constexpr uint32_t kMaxChildren = (kPageBytes - kChildrenOffset) / kChildBytes;

// Reads an inner node that is_readable(). Neither allocates nor throws.
class Inner {
 public:
  explicit Inner(const Page& page) : page_(page) {}

  bool is_readable() const {
    return size() - 1 < kMaxChildren && page_.header.level <= kMaxLevel &&
           is_well_formed(page_.model());
  }

  uint32_t size() const { return page_.header.items; }
  Entry low(uint32_t slot) const { return load<Entry>(item(slot)); }
  Block block(uint32_t slot) const { return load<Block>(item(slot) + sizeof(Entry)); }
  Range fences(uint32_t slot) const {
    return {low(slot), slot + 1 < size() ? low(slot + 1) : page_.header.fences.high};
  }

  // Whether a page is the live node that a slot stands for.
  bool describes(uint32_t slot, const Page& child) const {
    return !child.is_free() && child.header.level + 1 == page_.header.level &&
           child.header.fences == fences(slot);
  }

  // The slot of the child whose fences hold target, if the node's own do.
  uint32_t find(Entry target) const { return find(target, guess(target.key)); }

  // The same in two steps, for a caller that has something to prefetch between them.
  uint32_t guess(Key key) const { return predict(page_.model(), key, size() - 1); }
  uint32_t find(Entry target, uint32_t guess) const {
    for (const int offset : {-64, 64, 128}) prefetch(item(guess), offset);
    return search_outward(size() - 1, guess, [&](uint32_t i) { return low(i + 1) <= target; });
  }

 private:
  const std::byte* item(uint32_t slot) const {
    return page_.bytes() + kChildrenOffset + size_t{slot} * kChildBytes;
  }

  const Page& page_;
};

// The children of one or two nodes, while they are being changed.
class Children {
 public:
  uint32_t size() const { return size_; }
  std::span<const Child> all() const { return {children_.data(), size_}; }

  void append(const Inner& node) noexcept;
  void insert(uint32_t slot, Child child) noexcept;
  void erase(uint32_t slot) noexcept;
  void clear() { size_ = 0; }

 private:
  std::array<Child, size_t{2} * kMaxChildren> children_;
  uint32_t size_ = 0;
};

struct InnerContents {
  uint8_t level;
  std::span<const Child> children;  // 1 to kMaxChildren.
  Entry high;
};

// For `replaced`, see set_model().
void write_inner(Page& page, const InnerContents& contents, const NodePolicy& policy,
                 const Page* replaced = nullptr) noexcept;

// How many children a node may have, and how many a build or an append leaves in it.
inline uint32_t inner_capacity(const NodePolicy& policy) {
  return std::min(kMaxChildren, policy.max_items);
}
inline uint32_t inner_fill(const NodePolicy& policy) { return inner_capacity(policy) * 9 / 10; }

}  // namespace alix
