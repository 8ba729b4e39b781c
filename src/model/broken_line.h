// A broken line through some of the points, refined where it misses most.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "model/points.h"

namespace alix {

class BrokenLine {
 public:
  static constexpr uint32_t kMaxPieces = 8;

  // One piece, from the first point to the last.
  explicit BrokenLine(const Points& points) noexcept;

  // Adds knots at the point farthest from the line until there are this many pieces, at most
  // kMaxPieces. Where nothing is missed, a knot repeats.
  void refine(uint32_t pieces) noexcept;

  // The indexes of the points that the line joins, ascending.
  std::span<const uint32_t> knots() const { return {knots_.data(), pieces_ + 1}; }
  // In positions, and 0 past the points' size.
  const std::array<float, kMaxSampleKeys>& distances() const { return distances_; }

 private:
  void join(uint32_t low, uint32_t high);

  const Points& points_;
  uint32_t pieces_ = 1;
  std::array<uint32_t, kMaxPieces + 1> knots_{};
  alignas(16) std::array<float, kMaxSampleKeys> distances_{};
};

}  // namespace alix
