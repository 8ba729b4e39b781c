#include "storage/bulk_load.h"

#include "node/leaf_rewrite.h"
#include "storage/wal.h"

namespace alix {

BulkLoader::BulkLoader(Relation index, ForkNumber fork, const NodePolicy& policy)
    : index_(index),
      fork_(fork),
      policy_(policy),
      root_(append_node(index, fork, nullptr)),
      leaf_(policy_, filled_leaf(policy)) {
  root_.unlock();
  if (root_.block != kRootBlock) {
    elog(ERROR, "index \"%s\" already contains data", RelationGetRelationName(index));
  }
}

void BulkLoader::write(Node node, Page& page) const {
  if (fork_ == INIT_FORKNUM) {
    replace_init_page({node, page});
  } else {
    replace_pages(index_, {{node, page}});
  }
  node.release();
}

Block BulkLoader::append(Page& page) {
  CHECK_FOR_INTERRUPTS();
  const Node node = append_node(index_, fork_, ring_);
  write(node, page);
  // A small index starts out cached, while a large one must not push everything else out.
  if (node.block == static_cast<Block>(NBuffers / 4)) ring_ = GetAccessStrategy(BAS_BULKWRITE);
  return node.block;
}

Child BulkLoader::finish_inner(uint8_t level, Entry high) {
  Page page;
  write_inner(page, {level, open_nodes_[level]->all(), high}, policy_);
  open_nodes_[level]->clear();
  return {page.header.fences.low, append(page)};
}

void BulkLoader::add_child(uint8_t level, Child child) {
  for (bool carries = true; carries; ++level) {
    if (open_nodes_[level] == nullptr) open_nodes_[level] = make<Children>();
    Children& open = *open_nodes_[level];
    carries = open.size() == inner_fill(policy_);
    const Child finished = carries ? finish_inner(level, child.low) : child;
    open.insert(open.size(), child);
    child = finished;
  }
}

void BulkLoader::finish_leaf(Entry high) {
  Page page;
  leaf_.finish(page, {leaf_low_, high});
  add_child(1, {leaf_low_, append(page)});
  leaf_low_ = high;
}

void BulkLoader::pack(size_t keep) {
  std::span<const Entry> rest(pending_.data(), pending_size_);
  while (rest.size() > keep) {
    const uint32_t taken = leaf_.add_segment(rest);
    if (taken == 0) {
      finish_leaf(fence_after(last_packed_, rest.front()));
    } else {
      last_packed_ = rest[taken - 1];
      rest = rest.subspan(taken);
    }
  }
  std::copy(rest.begin(), rest.end(), pending_.begin());
  pending_size_ = rest.size();
}

void BulkLoader::add(std::span<const Entry> entries) {
  while (!entries.empty()) {
    const size_t count = std::min(entries.size(), pending_.size() - pending_size_);
    std::copy_n(entries.begin(), count, pending_.begin() + pending_size_);
    pending_size_ += count;
    entries = entries.subspan(count);
    if (pending_size_ == pending_.size()) pack(kLookahead);
  }
}

void BulkLoader::finish() {
  pack(0);
  finish_leaf(kEndEntry);
  uint8_t level = 1;
  for (; open_nodes_[level + 1] != nullptr; ++level) {
    add_child(level + 1, finish_inner(level, kEndEntry));
  }
  Page page;
  write_inner(page, {level, open_nodes_[level]->all(), kEndEntry}, policy_);
  root_.lock(Lock::kExclusive);
  write(root_, page);
}

}  // namespace alix
