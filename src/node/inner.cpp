#include "node/inner.h"

#include <algorithm>

namespace alix {

void Children::append(const Inner& node) noexcept {
  for (uint32_t slot = 0; slot < node.size(); ++slot) {
    children_[size_++] = {node.low(slot), node.block(slot)};
  }
}

void Children::insert(uint32_t slot, Child child) noexcept {
  std::copy_backward(children_.begin() + slot, children_.begin() + size_,
                     children_.begin() + size_ + 1);
  children_[slot] = child;
  ++size_;
}

void Children::erase(uint32_t slot) noexcept {
  std::copy(children_.begin() + slot + 1, children_.begin() + size_, children_.begin() + slot);
  --size_;
}

void write_inner(Page& page, const InnerContents& contents, const NodePolicy& policy,
                 const Page* replaced) noexcept {
  const std::span<const Child> children = contents.children;
  start_page(page, contents.level, {children.front().low, contents.high});
  std::byte* at = page.bytes() + kChildrenOffset;
  for (const Child& child : children) {
    store(at, child.low);
    store(at + sizeof(Entry), child.block);
    at += kChildBytes;
  }
  page.header.items = static_cast<uint16_t>(children.size());
  page.header.frame.lower = static_cast<uint16_t>(at - page.bytes());

  const uint32_t separators = page.header.items - 1U;
  const uint32_t size = std::min(separators, kMaxSampleKeys);
  std::array<Key, kMaxSampleKeys> keys;
  for (uint32_t i = 0; i < size; ++i) {
    keys[i] = children[1 + sample_position(i, size, separators)].low.key;
  }
  set_model(page, {keys.data(), size}, separators, policy.inner, replaced);
}

}  // namespace alix
