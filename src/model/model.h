// The one interface to the six model families: fit a node's keys, predict a key's position.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "codec/key.h"

namespace alix {

// Stored in pages: the values never change.
enum class Family : uint8_t { kLinear, kMultivariate, kNeural, kKnn, kIsotonic, kSpline };
inline constexpr size_t kFamilyCount = 6;
inline constexpr std::array<std::string_view, kFamilyCount> kFamilyNames{
    "linear", "multivariate", "neural", "knn", "isotonic", "spline"};

inline constexpr size_t kMaxModelBytes = 256;
inline constexpr uint32_t kMaxSampleKeys = 128;

// Evenly spaced keys of a node that has count items: min(count, kMaxSampleKeys) of them, sorted.
struct Sample {
  std::span<const Key> keys;
  uint32_t count;
};

// The position in the node of the sample's key number index.
constexpr uint32_t sample_position(uint32_t index, uint32_t sample_size, uint32_t count) {
  return sample_size < 2
             ? 0
             : static_cast<uint32_t>(uint64_t{index} * (count - 1) / (sample_size - 1));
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

// The predicted position of the first item at or above key: below count, or 0 if count is 0.
uint32_t predict(const ModelView& model, Key key, uint32_t count) noexcept;

// Whether fit() could have made a model of this family and size.
bool is_well_formed(const ModelView& model) noexcept;

// The mean distance, in positions, from the predictions to the sample's keys.
double mean_error(const ModelView& model, const Sample& sample) noexcept;

}  // namespace alix
