#include "key_sets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>

#include "shapes.h"

namespace alix {
namespace {

using Keys = std::vector<Key>;

struct Shape {
  std::string_view kind;
  Values (*values)(Draws&, size_t);
};
constexpr auto kShapes = std::to_array<Shape>({{"slice", slice_values},
                                               {"serial", serial_values},
                                               {"gaps", gap_values},
                                               {"bursts", burst_values},
                                               {"duplicates", repeated_values},
                                               {"mixture", mixture_values},
                                               {"tracks", track_values}});

template <typename Convert>
Keys to_keys(const Values& values, Convert convert) {
  Keys keys(values.size());
  std::transform(values.begin(), values.end(), keys.begin(), convert);
  return keys;
}

double mean_gap(const Values& values) {
  const auto gaps = static_cast<double>(std::max<size_t>(values.size() - 1, 1));
  return std::max(values.back() - values.front(), 1e-9) / gaps;
}

// Coarse steps give duplicates, and whole ones keep a counter exact.
Keys integer_keys(Draws& draws, const Values& values) {
  const double widest = 0x1p62 / static_cast<double>(values.size());
  double gap = draws.chance(0.3) ? draws.log_uniform(0.01, 4) : draws.log_uniform(4, 1e12);
  if (draws.chance(0.1)) gap = 1;
  const double scale = std::min(gap, widest) / mean_gap(values);
  const auto start = static_cast<int64_t>(draws.log_uniform(1, 0x1p61));
  return to_keys(values, [&](double value) {
    return key_from_integer(start + std::llround((value - values.front()) * scale));
  });
}

// Floats with two places: near zero, across it or far from it, and perhaps drawn to round amounts.
Keys decimal_keys(Draws& draws, const Values& values) {
  const double cents = draws.log_uniform(0.02, 1000) / mean_gap(values);
  const double range = (values.back() - values.front()) * cents;
  const double start =
      range * (draws.chance(0.3) ? draws.uniform(-1.5, 0.5) : draws.log_uniform(0.5, 1e4));
  const double rounded = draws.chance(0.5) ? 0 : draws.uniform(0, 0.7);
  const double round_to = std::pow(10, 1 + draws.below(3));
  Keys keys = to_keys(values, [&](double value) {
    const double step = draws.chance(rounded) ? round_to : 1;
    const double amount = std::round((start + (value - values.front()) * cents) / step) * step;
    return key_from_float(amount / 100 + 0.0);
  });
  std::sort(keys.begin(), keys.end());
  return keys;
}

// Overwrites one end or both with NULLs, infinities or sentinels.
void add_outliers(Draws& draws, Keys& keys) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const auto how_many = [&] {
    return static_cast<std::ptrdiff_t>(draws.chance(0.3) ? 1 : draws.count(1, keys.size()));
  };
  const auto distance = static_cast<Key>(draws.log_uniform(1e3, 1e17));
  const size_t ends = draws.below(3);
  if (ends != 0) {
    const std::array far{kMaxKey, key_from_float(kInfinity), keys.back() + distance};
    const Key key = std::max(far[draws.below(far.size())], keys.back());
    std::fill_n(keys.rbegin(), how_many(), key);
  }
  if (ends != 1) {
    const std::array far{Key{0}, key_from_integer(0), keys.front() - distance};
    const Key key = std::min(far[draws.below(far.size())], keys.front());
    std::fill_n(keys.begin(), how_many(), key);
  }
}

// The first keys of consecutive leaves, whose lengths vary a little.
Keys fences(Draws& draws, const Shape& shape) {
  const size_t count = inner_size(draws);
  const size_t stride = draws.count(1, 32);
  const Values values = shape.values(draws, count * stride);
  const Keys column = draws.chance(0.8) ? integer_keys(draws, values) : decimal_keys(draws, values);
  const double unevenness = draws.chance(0.5) ? 0 : draws.unit();
  Keys keys(count);
  for (size_t i = 0; i < count; ++i) {
    const auto shift = static_cast<double>(draws.below(stride)) * unevenness;
    keys[i] = column[i * stride + static_cast<size_t>(shift)];
  }
  if (draws.chance(0.15)) keys.front() = 0;
  if (draws.chance(0.1)) std::fill_n(keys.rbegin(), draws.count(1, count), kMaxKey);
  return keys;
}

KeySet thesis_key_set(Draws& draws, bool large) {
  const size_t count = large ? 150000 + draws.below(50001) : 300 + draws.below(301);
  const size_t distribution = draws.below(kDistributionNames.size());
  const Values values = distribution_values(draws, count, distribution);
  // A float's key is close to its logarithm. Integer keys keep the distribution's own shape.
  const auto scaled = [](double value) { return key_from_integer(std::llround(value * 1e9)); };
  return {large ? "thesis large" : "thesis small",
          draws.chance(0.5) ? to_keys(values, key_from_float) : to_keys(values, scaled)};
}

}  // namespace

size_t leaf_size(Draws& draws) {
  if (draws.chance(0.6)) return draws.count(700, 4500);
  return draws.chance(0.5) ? draws.count(4500, 24000) : draws.count(1, 700);
}

size_t inner_size(Draws& draws) {
  return draws.chance(0.5) ? draws.count(1, 390) : 100 + draws.below(291);
}

KeySet synthetic_key_set(uint64_t seed, uint64_t index) {
  Draws draws(seed, index);
  // The large sets are few because each takes as long to draw as a hundred others.
  if (draws.chance(0.06)) return thesis_key_set(draws, draws.chance(0.06));
  const Shape& shape = kShapes[draws.below(kShapes.size())];
  if (draws.chance(0.14)) return {"fences", fences(draws, shape), true};
  const Values values = shape.values(draws, leaf_size(draws));
  const bool decimal = draws.chance(0.12);
  KeySet set{std::string(decimal ? "decimals" : shape.kind),
             decimal ? decimal_keys(draws, values) : integer_keys(draws, values)};
  if (draws.chance(0.08)) {
    set.kind = "outliers";
    add_outliers(draws, set.keys);
  }
  return set;
}

}  // namespace alix
