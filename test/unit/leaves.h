// A row of leaves in memory, changed the way that the server changes them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "node/leaf_rewrite.h"

namespace alix::test {

// Throws if a leaf reports damage or cannot be split.
class Leaves {
 public:
  Leaves(const NodePolicy& policy, std::span<const Entry> entries);

  const std::vector<Page>& pages() const { return pages_; }

  void insert(Entry entry);
  void mark(Entry entry, Marks mark);
  void merge_sparse();
  std::vector<Entry> read(Range range, const ReadOptions& options) const;

 private:
  size_t find(Entry entry) const;

  NodePolicy policy_;
  std::vector<Page> pages_;
  std::unique_ptr<Leaf::AllEntries> scratch_ = std::make_unique<Leaf::AllEntries>();
};

}  // namespace alix::test
