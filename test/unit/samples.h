// Sorted keys for the tests of models and advice.
#pragma once

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include "model/model.h"

namespace alix {

using Keys = std::vector<Key>;

inline constexpr std::array kAllFamilies{Family::kLinear, Family::kMultivariate, Family::kNeural,
                                         Family::kKnn,    Family::kIsotonic,     Family::kSpline};

class Sampled {
 public:
  explicit Sampled(const Keys& keys) : sample_(take_sample(keys, buffer_)) {}
  Sampled(const Sampled&) = delete;
  Sampled& operator=(const Sampled&) = delete;
  const Sample& sample() const { return sample_; }

 private:
  std::array<Key, kMaxSampleKeys> buffer_{};
  Sample sample_;
};

template <typename KeyAt>
Keys keys_from(size_t count, KeyAt key_at) {
  Keys keys(count);
  for (size_t i = 0; i < count; ++i) keys[i] = key_at(i);
  std::sort(keys.begin(), keys.end());
  return keys;
}

inline Keys random_keys(size_t count, uint64_t seed) {
  std::mt19937_64 random(seed);
  return keys_from(count, [&](size_t) { return random() >> 20; });
}

// Every small count and some large ones, of equal, extreme, repeated and wildly spread keys.
inline std::vector<Keys> awkward_key_sets() {
  std::mt19937_64 random(1);
  std::vector<Keys> sets;
  for (size_t count = 0; count < 40000; count += count < 135 ? 1 : count) {
    sets.emplace_back(count, count % 2 == 0 ? 0 : kMaxKey);
    sets.push_back(keys_from(count, [&](size_t) { return random() % 2 == 0 ? 0 : kMaxKey; }));
    sets.push_back(keys_from(count, [&](size_t) { return random() % 5; }));
    sets.push_back(keys_from(count, [&](size_t) { return random(); }));
    sets.push_back(keys_from(count, [&](size_t) { return random() >> (random() % 64); }));
    sets.push_back(keys_from(count, [&](size_t i) { return (random() % 3 << 62) + i; }));
    sets.push_back(keys_from(count, [&](size_t i) { return i == 0 ? kMaxKey : i / 50; }));
  }
  return sets;
}

}  // namespace alix
