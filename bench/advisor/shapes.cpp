#include "shapes.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace alix {
namespace {

template <typename Draw>
Values sorted_draws(size_t count, Draw draw) {
  Values values(count);
  std::generate(values.begin(), values.end(), draw);
  std::sort(values.begin(), values.end());
  return values;
}

// gap() is given the value so far.
template <typename Gap>
Values running_sum(size_t count, Gap gap) {
  Values values(count);
  double sum = 0;
  for (double& value : values) value = sum += gap(sum);
  return values;
}

double beta_quantile(double p) { return 0.5 + std::sin(std::asin(2 * p - 1) / 3); }
double lomax_quantile(double p, double shape) { return std::pow(1 - p, -1 / shape) - 1; }
double logit(double p) { return std::log(p / (1 - p)); }

// The method of Michael, Schucany and Haas.
double wald(Draws& draws, double mean, double shape) {
  const double y = mean * std::pow(draws.normal(), 2);
  const double x = mean + mean / (2 * shape) * (y - std::sqrt(y * (4 * shape + y)));
  return draws.chance(mean / (mean + x)) ? x : mean * mean / x;
}

}  // namespace

Values distribution_values(Draws& draws, size_t count, size_t distribution) {
  return sorted_draws(count, [&] {
    switch (distribution) {
      case 0:
        return draws.unit();
      case 1:
        return beta_quantile(draws.unit());
      case 2:
        return wald(draws, 0.2, 3);
      case 3:
        return lomax_quantile(draws.unit(), 3);
      case 4:
        return std::exp(3 + draws.normal());
      default:
        return 6 + 2 * logit(draws.unit());
    }
  });
}

Values slice_values(Draws& draws, size_t count) {
  // Normalised sums of exponential gaps are sorted uniform draws.
  Values values = running_sum(count, [&](double) { return draws.exponential(); });
  const double total = values.back() + draws.exponential();
  const size_t slices = draws.count(1, 1000);
  const size_t end = draws.chance(0.5) ? 0 : slices - 1;
  const auto slice = static_cast<double>(draws.chance(0.3) ? end : draws.below(slices));
  const size_t form = draws.below(6);
  const double shape = draws.log_uniform(0.5, 4);
  for (double& value : values) {
    const double p = std::min((slice + value / total) / static_cast<double>(slices), 1 - 1e-12);
    if (form == 0) value = p;
    if (form == 1) value = beta_quantile(p);
    if (form == 2) value = lomax_quantile(p, shape);
    if (form == 3) value = logit(p);
    if (form == 4) value = std::exp(logit(p) / shape);
    if (form == 5) value = std::pow(p, shape);
  }
  return values;
}

Values serial_values(Draws& draws, size_t count) {
  const double jitter = draws.chance(0.5) ? 0 : draws.log_uniform(0.1, 2);
  const double deleted = draws.chance(0.5) ? 0 : draws.log_uniform(0.001, 0.9);
  const double jumps = draws.chance(0.5) ? 0 : draws.log_uniform(0.5, 50);
  const double jump = draws.log_uniform(2, 1e7);
  return running_sum(count, [&](double) {
    double gap = 1 + jitter * draws.unit();
    while (draws.chance(deleted)) gap += 1;
    return draws.chance(jumps / static_cast<double>(count)) ? gap + jump * draws.unit() : gap;
  });
}

Values gap_values(Draws& draws, size_t count) {
  const double spread = draws.uniform(0.3, 4);
  const double memory = draws.chance(0.3) ? 0 : 1 - draws.log_uniform(0.002, 0.5);
  const double lasting = draws.unit();
  const double cap = draws.uniform(1.5, 5);
  const bool powers_of_two = draws.chance(0.3);
  double level = draws.normal();
  return running_sum(count, [&](double) {
    level = memory * level + std::sqrt(1 - memory * memory) * draws.normal();
    const double deviation = std::sqrt(lasting) * level + std::sqrt(1 - lasting) * draws.normal();
    const double exponent = spread * std::clamp(deviation, -cap, cap) * std::numbers::log2e;
    return std::exp2(powers_of_two ? std::round(exponent) : exponent);
  });
}

Values burst_values(Draws& draws, size_t count) {
  const double changes = draws.log_uniform(0.2, 40) / static_cast<double>(count);
  const double depth = draws.log_uniform(0.2, 3);
  if (draws.chance(0.5)) {
    const double switching = std::min(4 * changes, 0.5);
    const double kept = draws.chance(0.5) ? 0 : 0.8;
    double level = 0;
    return running_sum(count, [&](double) {
      if (draws.chance(switching)) level = kept * level + depth * draws.normal();
      return draws.exponential() * std::exp(level);
    });
  }
  // The rate is a plateau with a ripple by day, and falls to a floor by night.
  const double phase = draws.uniform(0, 2 * std::numbers::pi);
  const double floor = std::exp(-2 * depth);
  const double steepness = draws.log_uniform(0.5, 6);
  const double daylight = draws.uniform(0.3, 3);
  const double ripple = draws.uniform(0, 0.5);
  const double ripples = draws.uniform(2, 24);
  const double clumping = draws.chance(0.5) ? 1 : draws.log_uniform(0.05, 1);
  return running_sum(count, [&](double time) {
    if (!draws.chance(clumping)) return 0.0;
    const double angle = phase + std::numbers::pi * changes * time;
    const double day = std::clamp(daylight + steepness * std::sin(angle), 0.0, 1.0);
    return draws.exponential() / clumping /
           (floor + day * (1 + ripple * std::sin(ripples * angle)));
  });
}

Values repeated_values(Draws& draws, size_t count) {
  const double skew = draws.chance(0.3) ? 0 : draws.uniform(0, 2.5);
  const Values ends =
      running_sum(draws.count(1, 500), [&](double) { return std::exp(skew * draws.normal()); });
  const Values levels =
      draws.chance(0.5) ? serial_values(draws, ends.size()) : gap_values(draws, ends.size());
  Values values(count);
  for (size_t i = 0; i < count; ++i) {
    const double at = ends.back() * static_cast<double>(i) / static_cast<double>(count);
    values[i] = levels[std::lower_bound(ends.begin(), ends.end(), at) - ends.begin()];
  }
  return values;
}

Values mixture_values(Draws& draws, size_t count) {
  struct Cluster {
    double centre;
    double width;
    bool flat;
  };
  const double typical = draws.log_uniform(1e-3, 0.5);
  std::vector<Cluster> clusters(draws.count(2, 60));
  for (Cluster& cluster : clusters) {
    cluster = {draws.unit(), typical * std::exp(draws.normal()), draws.chance(0.4)};
  }
  const double background = draws.chance(0.5) ? 0 : draws.unit();
  return sorted_draws(count, [&] {
    if (draws.chance(background)) return draws.unit();
    const Cluster& cluster = clusters[draws.below(1 + draws.below(clusters.size()))];
    return cluster.centre + cluster.width * (cluster.flat ? draws.unit() : draws.normal());
  });
}

Values track_values(Draws& draws, size_t count) {
  const double restarts = draws.log_uniform(1, 200) / static_cast<double>(count);
  const double step = draws.log_uniform(1e-3, 0.2);
  const double standing = draws.chance(0.5) ? 0 : draws.uniform(0, 0.7);
  double place = draws.unit();
  return sorted_draws(count, [&] {
    if (!draws.chance(standing)) place += step * draws.normal();
    if (draws.chance(restarts) || place < 0 || place > 1) place = draws.unit();
    return place;
  });
}

}  // namespace alix
