// An index's leaves, reduced to a fixed number of figures whatever its size.
#pragma once

#include "access/types.h"
#include "inspect/info.h"

namespace alix {

// Positions are shares of the entries in key order, from 0 to 1. NULLs come last.
struct Profile {
  static constexpr size_t kBands = 100;
  static constexpr size_t kSteps = 400;

  // An equal share of the entries. Each figure is a mean over them, of their leaves' figures.
  struct Band {
    std::array<double, kFamilyCount> family_shares;
    double mean_error;
    double bytes_per_entry;
  };

  struct Quantile {
    Key key;
    double position;
  };

  Totals totals;
  std::array<Band, kBands> bands{};

  // The keys at even steps, ascending, where they are finite.
  std::span<const Quantile> quantiles() const { return {quantiles_.data(), quantile_count_}; }

  // Reads the index twice.
  explicit Profile(const Walk& walk);

 private:
  void add_to_bands(const NodeCopy& leaf, uint64_t first);
  void add_quantiles(Type type, std::span<const Entry> entries, uint64_t first);

  std::array<Quantile, kSteps + 1> quantiles_;
  size_t quantile_count_ = 0;
  size_t next_step_ = 0;
};

}  // namespace alix
