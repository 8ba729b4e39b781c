// Checks everything that one page can tell about itself, and measures its model.
#pragma once

#include <cstdint>

#include "node/leaf.h"

namespace alix {

// What is wrong with a live node of this format version, or null. Reads only within the page.
const char* find_damage(const Page& page, Leaf::AllEntries& scratch) noexcept;

struct NodeSummary {
  uint32_t entries;   // A leaf's entries without tombstones, or an inner node's children.
  uint32_t modelled;  // The items that the errors are taken over.
  double mean_error;  // In positions, from what predict() says to a key's first item.
  uint32_t max_error;
};

// Measures a node in which find_damage() finds none.
NodeSummary summarize(const Page& page) noexcept;

}  // namespace alix
