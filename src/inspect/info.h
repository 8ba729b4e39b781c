// Figures and labels that several diagnostic functions report.
#pragma once

#include "inspect/walk.h"
#include "node/verify.h"

namespace alix {

// Sums over verified nodes.
struct Totals {
  int64_t entries = 0;
  int64_t leaf_pages = 0;
  int64_t inner_pages = 0;
  int64_t model_bytes = 0;
  int64_t modelled = 0;
  double error_sum = 0;
  int32_t max_error = 0;
  int32_t height = 0;

  void add(const NodeCopy& node);
  double mean_error() const { return modelled > 0 ? error_sum / static_cast<double>(modelled) : 0; }
};

// A stored key as its type prints it.
const char* key_text(Relation index, Key key);

}  // namespace alix
