// What the meta-learner is told about a node.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "model/points.h"

namespace alix {

// The eight meta-features of the sample come first, with inst the node's count. After them:
//
//   distinct   the share of sampled keys that differ from the one before
//   lag        how far a key's first position lies before its own
//   line       the residual of the least-squares line
//   cubic      that of the least-squares cubic
//   curve      that of the cubic with a root and a logarithm added
//   chord_N    that of N straight pieces of equal length
//   arc_8      that of 8 parabolas
//   placed_N   that of N straight pieces, cut where the line misses most
//
// Each residual is given as log2(1 + its mean), in positions, and with _log as the mean of
// log2(1 + residual). The two differ where the error is concentrated in a few keys.
inline constexpr auto kFeatureNames = std::to_array<std::string_view>(
    {"cor",      "lr",           "snnr",     "dd",           "var",      "cc",
     "kurt",     "inst",         "distinct", "lag",          "line",     "line_log",
     "cubic",    "cubic_log",    "curve",    "curve_log",    "chord_64", "chord_64_log",
     "chord_32", "chord_32_log", "chord_8",  "chord_8_log",  "arc_8",    "arc_8_log",
     "placed_3", "placed_3_log", "placed_4", "placed_4_log", "placed_6", "placed_6_log",
     "placed_8", "placed_8_log"});
inline constexpr size_t kMetaFeatureCount = 8;
inline constexpr size_t kFeatureCount = kFeatureNames.size();

// Always finite. Those that span orders of magnitude are logarithms.
using Features = std::array<float, kFeatureCount>;

Features node_features(const Points& points) noexcept;

}  // namespace alix
