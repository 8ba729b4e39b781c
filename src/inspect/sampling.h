// Finds the windows that a SizeModel needs, in a table or in a btree.
#pragma once

#include "inspect/size_model.h"

extern "C" {
#include "common/pg_prng.h"
}

namespace alix {

// Reads the whole table once, and keeps about 20 MB in the current memory context.
void sample_column(Relation table, AttrNumber column, Type type, SizeModel& model);

// Reads a few thousand pages of a btree on one column, however large it is.
void sample_btree(Relation index, SizeModel& model);

// Cuts a file into at most `most` equal parts, and calls visit(block, blocks of its part) for a
// random block of each. Always picks the same ones.
template <typename Visit>
void for_spread_blocks(Relation relation, uint64_t most, Visit visit) {
  const uint64_t blocks = RelationGetNumberOfBlocks(relation);
  const uint64_t parts = std::min(blocks, most);
  pg_prng_state random;
  pg_prng_seed(&random, 1);
  for (uint64_t part = 0; part < parts; ++part) {
    const uint64_t first = part * blocks / parts;
    const uint64_t end = (part + 1) * blocks / parts;
    visit(static_cast<BlockNumber>(pg_prng_uint64_range(&random, first, end - 1)), end - first);
  }
}

}  // namespace alix
