#include "advisor/meta_features.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

namespace alix {
namespace {

// Knuth's 64-bit generator, from a fixed seed. Only its high bits are used.
class Random {
 public:
  uint32_t below(size_t bound) { return static_cast<uint32_t>(((engine_() >> 32) * bound) >> 32); }
  float fraction() { return static_cast<float>(below(1U << 24)) * 0x1p-24F; }

 private:
  std::linear_congruential_engine<uint64_t, 6364136223846793005U, 1442695040888963407U, 0> engine_;
};

// How much work goes into the complexity curve.
struct Effort {
  int sizes;
  int draws;
  int grid_points;
  int bins_per_step;
};
constexpr Effort kFullEffort{30, 5, 65, 16};
constexpr Effort kQuickEffort{3, 1, 25, 1};

// A Gaussian kernel estimate on a grid from -0.25 to 1.25. Keys are binned first, so that its cost
// does not grow with their number.
template <int kGridPoints, int kBinsPerStep>
class DensityEstimate {
 public:
  using Density = Eigen::Array<float, kGridPoints, 1>;

  template <typename Real>
  void add(std::span<Real> keys) {
    constexpr auto kScale = static_cast<Real>(kBinsPerStep / kGridStep);
    constexpr auto kShift = static_cast<Real>(kGridMargin * kScale + 0.5);
    for (const Real x : keys) ++counts_[static_cast<int>(x * kScale + kShift)];
  }

  // The square roots of the grid points' shares. The bandwidth is given in standard deviations.
  Density roots(float deviations) const {
    const Bins counts = counts_.template cast<float>();
    const Bins places = Bins::LinSpaced(0, kBins - 1);
    const float n = counts.sum();
    const float mean = (counts * places).sum() / n;
    const float variance = (counts * (places - mean).square()).sum() / std::max(n - 1, 1.0F);
    const float bandwidth = std::max(deviations * std::sqrt(variance), 0.1F);

    // The kernel's floor keeps every share positive and clear of slow subnormal numbers.
    Eigen::Array<float, 2 * kBins - 1, 1> kernel;
    kernel.template tail<kBins>() = (-0.5F * (places / bandwidth).square()).max(-40.0F).exp();
    kernel.template head<kBins - 1>() = kernel.template tail<kBins - 1>().reverse();
    Density density;
    for (int point = 0; point < kGridPoints; ++point) {
      const auto around = kernel.template segment<kUsed>(kBins - 1 + kFirst - point * kBinsPerStep);
      density[point] = (counts.template segment<kUsed>(kFirst) * around).sum();
    }
    return (density / density.sum()).sqrt();
  }

 private:
  static constexpr double kGridMargin = 0.25;
  static constexpr double kGridStep = (1 + 2 * kGridMargin) / (kGridPoints - 1);
  static constexpr int kBins = (kGridPoints - 1) * kBinsPerStep + 1;
  // Only the bins between the margins hold keys. Each margin is a sixth of the grid.
  static constexpr int kFirst = (kBins + 2) / 6;
  static constexpr int kUsed = kBins - 2 * kFirst + 1;
  using Bins = Eigen::Array<float, kBins, 1>;

  Eigen::Array<int32_t, kBins, 1> counts_ = decltype(counts_)::Zero();
};

// Each draw shuffles the keys and takes ever longer prefixes as its subsets.
template <Effort kEffort, typename Real>
double complexity_curve(std::span<Real> x, Random& random) {
  using Estimate = DensityEstimate<kEffort.grid_points, kEffort.bins_per_step>;
  const auto size_at = [&](int step) { return 1 + step * (x.size() - 1) / (kEffort.sizes - 1); };
  const float bandwidth = 0.5F * std::pow(static_cast<float>(x.size()), -0.2F);
  Estimate whole;
  whole.add(x);
  const auto whole_roots = whole.roots(bandwidth);

  // The last size is the whole set, at distance 0.
  using Distances = Eigen::Array<double, kEffort.sizes, kEffort.draws>;
  Distances distances = Distances::Zero();
  for (int draw = 0; draw < kEffort.draws; ++draw) {
    Estimate subset;
    size_t taken = 0;
    for (int step = 0; step + 1 < kEffort.sizes; ++step) {
      const size_t size = size_at(step);
      for (size_t i = taken; i < size; ++i) std::swap(x[i], x[i + random.below(x.size() - i)]);
      subset.add(x.subspan(taken, size - taken));
      taken = size;
      distances(step, draw) =
          size == 1 ? 1 : (subset.roots(bandwidth) - whole_roots).square().sum() / 2;
    }
  }

  const auto height = [&](int step) {
    const double mean = distances.row(step).mean();
    return mean + std::sqrt((distances.row(step) - mean).square().mean());
  };
  double area = 0;
  for (int step = 1; step < kEffort.sizes; ++step) {
    const auto width = static_cast<double>(size_at(step) - size_at(step - 1));
    area += width * (height(step - 1) + height(step)) / 2;
  }
  return area / static_cast<double>(x.size());
}

// Of equal keys the first is the nearest neighbour, as it is the one that a lookup wants.
template <typename Real>
double neighbour_error(std::span<Real> x, Random& random) {
  double sum = 0;
  int64_t earlier_equals = 0;
  for (size_t i = 1; i < x.size(); ++i) {
    const float t = random.fraction();
    const bool equal = x[i] == x[i - 1];
    const auto lower = static_cast<float>(equal || t < 0.5F);
    const float miss = t - 1 + lower * static_cast<float>(earlier_equals + 1);
    sum += miss * miss;
    earlier_equals = equal ? earlier_equals + 1 : 0;
  }
  const auto gaps = static_cast<double>(x.size() - 1);
  return sum / (gaps * gaps * gaps);
}

template <Effort kEffort, typename Real>
MetaFeatures describe(std::span<Real> scaled) {
  MetaFeatures features{};
  features.inst = static_cast<double>(scaled.size());
  if (scaled.size() < 2) return features;

  using Column = Eigen::Array<Real, Eigen::Dynamic, 1>;
  const auto size = static_cast<Eigen::Index>(scaled.size());
  const auto n = static_cast<Real>(size);
  const auto x = Column::Map(scaled.data(), size);
  const auto dx = x - x.mean();
  const auto dy = Column::LinSpaced(size, -0.5, 0.5);
  const Real xx = dx.square().sum();
  const Real xy = (dx * dy).sum();
  Random random;
  features.lr = (dy - dx * (xx > 0 ? xy / xx : 0)).abs().mean();
  features.snnr = neighbour_error(scaled, random);
  if (xx == 0) return features;

  features.cor = std::min<Real>(xy / std::sqrt(xx * dy.square().sum()), 1);
  features.dd = static_cast<double>((x.tail(size - 1) - x.head(size - 1) > 1 / n).count());
  features.var = xx / (n - 1);
  features.kurt = dx.square().square().mean() / (features.var * features.var) - 3;
  features.cc = complexity_curve<kEffort>(scaled, random);
  return features;
}

}  // namespace

MetaFeatures meta_features(std::span<double> keys) noexcept {
  double low = std::numeric_limits<double>::max();
  double high = -low;
  for (const double key : keys) {
    if (!std::isfinite(key)) continue;
    low = std::min(low, key);
    high = std::max(high, key);
  }
  // Halving keeps a range of nearly all doubles finite.
  const double shrink = std::isfinite(high - low) ? 1 : 0.5;
  for (double& key : keys) {
    const double finite = std::max(low, std::min(high, key));  // NaN becomes high.
    key = high > low ? (finite * shrink - low * shrink) / (high * shrink - low * shrink) : 0;
  }
  std::sort(keys.begin(), keys.end());
  return describe<kFullEffort>(keys);
}

MetaFeatures quick_meta_features(std::span<float> scaled) noexcept {
  return describe<kQuickEffort>(scaled);
}

}  // namespace alix
