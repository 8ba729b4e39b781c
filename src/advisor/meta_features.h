// The eight meta-features of Hedegaard and Holst. They are taken on the keys sorted and scaled to
// x in [0, 1], against y = rank / (n - 1).
#pragma once

#include <span>

namespace alix {

// Always finite. With fewer than two keys all but inst are 0; with equal keys, cor, dd, var, cc and
// kurt are.
struct MetaFeatures {
  double cor;   // Pearson correlation of x and y
  double lr;    // mean absolute residual of the least-squares line
  double snnr;  // mean squared error of the nearest neighbour at random points between keys
  double dd;    // gaps wider than 1 / n
  double var;   // variance of x, divisor n - 1
  double cc;    // area under the complexity curve, over n
  double kurt;  // excess kurtosis
  double inst;  // n
};

// For keys in any order, which it overwrites. -Infinity counts as the smallest finite key, and
// +Infinity and NaN as the largest. Deterministic; neither allocates nor throws.
MetaFeatures meta_features(std::span<double> keys) noexcept;

// For keys already sorted and scaled, which it shuffles. cc comes from fewer and coarser subsets.
MetaFeatures quick_meta_features(std::span<float> scaled) noexcept;

}  // namespace alix
