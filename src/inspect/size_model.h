// Predicts the size of an index from windows: runs of entries that would be neighbours in it.
//
// A sample of rows would not do. It widens the gaps between keys, thins out their duplicates and
// breaks up the heap's order, which are what both kinds of index owe their size to.
#pragma once

#include "access/types.h"
#include "node/leaf_builder.h"

namespace alix {

// How many windows an estimate rests on, and the least that each holds where there are enough.
inline constexpr size_t kWindows = 128;
inline constexpr size_t kWindowLength = 4096;

struct Sizes {
  int64_t alix_bytes;
  int64_t btree_bytes;
};

// For freshly built indexes; the btree has its default options.
class SizeModel {
 public:
  SizeModel(Type type, uint32_t fill_percent);

  // Sorts the window, and counts `entries` entries that pack as it does.
  void add(std::span<Entry> window, double entries);

  Sizes sizes() const;

 private:
  double alix_leaves(std::span<const Entry> window);
  double btree_leaves(std::span<const Entry> window) const;

  NodePolicy policy_;
  LeafBuilder builder_;
  double alix_leaves_ = 0;
  double btree_leaves_ = 0;
};

}  // namespace alix
