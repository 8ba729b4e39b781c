// Synthetic key sets: the thesis's columns, and the runs of keys that nodes hold.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "codec/key.h"
#include "random.h"

namespace alix {

struct KeySet {
  std::string kind;
  std::vector<Key> keys;  // sorted, at least one
  bool inner = false;     // the fences of an inner node
};

// Key set number index of a seed's sequence. Every set is drawn afresh, so no two share a column.
KeySet synthetic_key_set(uint64_t seed, uint64_t index);

// How many entries a leaf holds, and how many fences an inner node.
size_t leaf_size(Draws& draws);
size_t inner_size(Draws& draws);

}  // namespace alix
