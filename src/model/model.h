// The one interface to the six model families: fit a node's keys, predict a key's position.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "codec/key.h"
#include "model/layout.h"

namespace alix {

// Stored in pages: the values never change.
enum class Family : uint8_t { kLinear, kMultivariate, kNeural, kKnn, kIsotonic, kSpline };
inline constexpr size_t kFamilyCount = 6;
inline constexpr std::array<std::string_view, kFamilyCount> kFamilyNames{
    "linear", "multivariate", "neural", "knn", "isotonic", "spline"};

inline constexpr size_t kMaxModelBytes = 256;
inline constexpr uint32_t kMaxSampleKeys = 128;

// A leaf's model with a larger mean error picks only the segment, whose own keys then do better.
inline constexpr uint32_t kTrustedError = 3;

// Evenly spaced keys of a node that has count items: min(count, kMaxSampleKeys) of them, sorted.
struct Sample {
  std::span<const Key> keys;
  uint32_t count;
};

// The position in the node of the sample's key number index.
constexpr uint32_t sample_position(uint32_t index, uint32_t sample_size, uint32_t count) {
  return sample_size < 2 ? 0
                         : static_cast<uint32_t>(uint64_t{index} * (count - 1) / (sample_size - 1));
}

// Samples a node's sorted keys. The result points into buffer.
inline Sample take_sample(std::span<const Key> keys, std::array<Key, kMaxSampleKeys>& buffer) {
  const auto count = static_cast<uint32_t>(keys.size());
  const uint32_t size = std::min(count, kMaxSampleKeys);
  for (uint32_t i = 0; i < size; ++i) buffer[i] = keys[sample_position(i, size, count)];
  return {{buffer.data(), size}, count};
}

// A stored model. The bytes may be unaligned and may be garbage, but kMaxModelBytes of them can be
// read whatever the size.
struct ModelView {
  Family family;
  uint32_t size;
  const std::byte* bytes;
};

struct Model {
  Family family;
  uint32_t size;
  std::array<std::byte, kMaxModelBytes> bytes;

  ModelView view() const { return {family, size, bytes.data()}; }
};

// Deterministic, and defined for any sample, an empty one too. Neither allocates nor throws.
Model fit(Family family, const Sample& sample) noexcept;

// The model's raw output at an offset from its base key. Garbage gives any float, NaN included.
float evaluate(const ModelView& model, float offset) noexcept;

// The predicted position of the first item at or above key: below count, or 0 if count is 0.
inline uint32_t predict(const ModelView& model, Key key, uint32_t count) noexcept {
  const float offset = key_offset(key, read_field<Key>(model.bytes));
  const float output = model.family == Family::kLinear ? read_field<Linear>(model.bytes)(offset)
                                                       : evaluate(model, offset);
  constexpr float kLargest = 0x1p31F;
  const float bounded = std::min(kLargest, std::max(0.0F, output + 0.5F));  // NaN becomes 0.
  return std::min(static_cast<uint32_t>(bounded), std::max(count, 1U) - 1);
}

// Whether fit() could have made a model of this family and size.
bool is_well_formed(const ModelView& model) noexcept;

// Means over a node's keys, estimated from its sample.
struct Errors {
  double distance;   // from the prediction to the key's first position, in positions
  double doublings;  // log2(1 + distance), which is what the correcting search pays for
};

Errors measure_errors(const ModelView& model, const Sample& sample) noexcept;

inline double mean_error(const ModelView& model, const Sample& sample) noexcept {
  return measure_errors(model, sample).distance;
}

}  // namespace alix
