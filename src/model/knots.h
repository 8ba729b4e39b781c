// The stored form that knn, isotonic and spline share: a run of ascending offsets to search.
//
// Layout: u64 base, f32 unit, f32 offsets[n], then n values of the family's own, if it has any.
// n is at least 2, and follows from the model's size.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "model/families.h"

namespace alix {

// Where an offset lies: between knots index and index + 1, this fraction of the way.
struct Piece {
  uint32_t index;
  float fraction;
};

inline float fraction_between(float low, float high, float offset) {
  return std::min(1.0F, std::max(0.0F, (offset - low) / std::max(high - low, 1.0F)));
}

template <uint32_t kMaxKnots, uint32_t kValueBytes>
class Knots {
 public:
  explicit Knots(const ModelView& model)
      : bytes_(model.bytes), count_(std::clamp((model.size - kHeader) / kEach, 2U, kMaxKnots)) {}

  static constexpr FamilyCode code(decltype(FamilyCode::fit) fit,
                                   decltype(FamilyCode::evaluate) evaluate) {
    return {fit, evaluate, kHeader + 2 * kEach, kHeader + kMaxKnots * kEach, kEach};
  }

  // The positions that one unit of a stored height stands for.
  float unit() const { return read_field<float>(bytes_ + sizeof(Key)); }

  template <typename Value>
  Value value(uint32_t index) const {
    static_assert(sizeof(Value) == kValueBytes);
    return read_field<Value>(bytes_ + kHeader + count_ * sizeof(float), index);
  }

  // Counts the knots below the offset. With a fixed bound that compiles to a few vector compares,
  // whose loads do not wait for each other as a binary search's would.
  Piece locate(float offset) const {
    constexpr int32_t kLanes = (kMaxKnots - 2 + 3) / 4 * 4;
    const auto inner = static_cast<int32_t>(count_ - 2);
    uint32_t index = 0;
#pragma GCC unroll 16
    for (int32_t i = 0; i < kLanes; ++i) {
      index += static_cast<uint32_t>(i < inner) & static_cast<uint32_t>(offset_at(i + 1) < offset);
    }
    return {index, fraction_between(offset_at(index), offset_at(index + 1), offset)};
  }

 private:
  static constexpr uint32_t kHeader = sizeof(Key) + sizeof(float);
  static constexpr uint32_t kEach = sizeof(float) + kValueBytes;
  static_assert(kHeader + kMaxKnots * kEach <= kMaxModelBytes);

  float offset_at(uint32_t index) const { return read_field<float>(bytes_ + kHeader, index); }

  const std::byte* bytes_;
  uint32_t count_;
};

// Heights are stored in 16 bits, as multiples of this unit.
inline float height_unit(const Points& points) {
  return std::max(points.last_position, 1.0F) / UINT16_MAX;
}

inline uint16_t stored_height(float position, float unit) {
  return static_cast<uint16_t>(std::min<float>(UINT16_MAX, std::max(0.0F, position / unit + 0.5F)));
}

}  // namespace alix
