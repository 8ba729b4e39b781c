// Writes a new index from sorted entries, leaves and upper stages as they fill.
#pragma once

#include "node/leaf_builder.h"
#include "storage/buffers.h"

namespace alix {

class BulkLoader {
 public:
  // The fork is empty, and nobody else uses the index yet.
  BulkLoader(Relation index, ForkNumber fork, const NodePolicy& policy);

  // These entries follow all earlier ones.
  void add(std::span<const Entry> entries);
  void finish();

 private:
  // Segments are cut with this many entries in view.
  static constexpr size_t kLookahead = size_t{2} * kMaxSegmentEntries;

  void pack(size_t keep);
  void finish_leaf(Entry high);
  void add_child(uint8_t level, Child child);
  Child finish_inner(uint8_t level, Entry high);
  Block append(Page& page);
  void write(Node node, Page& page) const;

  Relation index_;
  ForkNumber fork_;
  NodePolicy policy_;
  BufferAccessStrategy ring_ = nullptr;
  Node root_;  // Pinned until it is written, last.
  LeafBuilder leaf_;
  Entry leaf_low_ = kFirstEntry;
  Entry last_packed_ = kFirstEntry;
  std::array<Children*, kMaxLevel + 2> open_nodes_{};  // By level.
  size_t pending_size_ = 0;
  std::array<Entry, 8 * kLookahead> pending_;
};

}  // namespace alix
