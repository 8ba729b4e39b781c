// The meta-knowledge base: for each key set, its features and how every family did on it.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "advisor/features.h"
#include "advisor/ranking.h"
#include "key_sets.h"

namespace alix {

// The weights in steps of 0.1 over the whole simplex, then the default of equal weights.
inline constexpr size_t kGridSize = 67;
const std::array<Weights, kGridSize>& weight_grid();

struct Record {
  std::string kind;
  bool inner = false;
  bool held_out = false;  // never trained on
  Features features{};
  FamilyCriteria criteria{};
  // The criteria see only the sample. This is the mean error at random keys of the whole set.
  std::array<double, kFamilyCount> node_errors{};
  std::array<Family, kGridSize> winners{};
};
using Knowledge = std::vector<Record>;
using Records = std::vector<const Record*>;

Records side_of_split(const Knowledge& knowledge, bool held_out);

// Holds out three indexes in every ten.
Record acquire(const KeySet& set, size_t index);

// One CSV row a record. Both throw std::runtime_error on failure.
void write_knowledge(const Knowledge& knowledge, const std::filesystem::path& path);
Knowledge read_knowledge(const std::filesystem::path& path);

}  // namespace alix
