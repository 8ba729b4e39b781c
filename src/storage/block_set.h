// A set of the blocks that an index had when a pass over it began.
#pragma once

#include "storage/buffers.h"

namespace alix {

// A bit a block, in the current memory context. Blocks added to the file since are left out.
class BlockSet {
 public:
  explicit BlockSet(Relation index)
      : length_(RelationGetNumberOfBlocks(index)),
        bits_(static_cast<uint8_t*>(palloc0(length_ / 8 + 1))) {}

  Block length() const { return length_; }

  void add(Block block) {
    if (block < length_) bits_[block / 8] |= 1U << (block % 8);
  }

  // The block is below length().
  bool contains(Block block) const { return (bits_[block / 8] >> (block % 8) & 1) != 0; }

  void release() { pfree(bits_); }

 private:
  Block length_;
  uint8_t* bits_;
};

}  // namespace alix
