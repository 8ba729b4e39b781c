// Seeded columns of each kind that the codec treats differently, as sorted entries.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "codec/key.h"

namespace alix::test {

enum class Heap { kInOrder, kVaryingWidths, kFewMoved, kShuffled, kAnywhere };

struct Column {
  std::string name;
  KeyKind kind;
  Key (*key_of)(uint64_t row, std::mt19937_64& random);
};

const std::vector<Column>& columns();
const Column& column(const std::string& name);

inline constexpr Heap kHeaps[] = {Heap::kInOrder, Heap::kVaryingWidths, Heap::kFewMoved,
                                  Heap::kShuffled, Heap::kAnywhere};

// The same on every platform: it uses only the generator's raw output.
std::vector<Entry> make_entries(const Column& column, Heap heap, uint32_t count, uint64_t seed = 1);

}  // namespace alix::test
