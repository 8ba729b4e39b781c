// Key sets cut from the user's own columns.
#pragma once

#include <filesystem>
#include <vector>

#include "key_sets.h"

namespace alix {

// Reads every *.txt in the directory: one integer, float, date or timestamp a line, and \N for
// NULL. Cuts each into leaves that share no entry, and the leaves' first keys into inner nodes. A
// set's kind is its file's stem. Throws std::runtime_error, naming the file and line of a bad
// value.
std::vector<KeySet> column_key_sets(const std::filesystem::path& directory, uint64_t seed);

}  // namespace alix
