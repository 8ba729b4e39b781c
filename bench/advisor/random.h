// Seeded draws for the key sets and the trainer.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>

namespace alix {

class Draws {
 public:
  // Streams of one seed are independent, so that each key set can be made on its own.
  Draws(uint64_t seed, uint64_t stream) : engine_(seed * 0x9E3779B97F4A7C15U + stream) {}

  // Never 0 or 1.
  double unit() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * unit(); }
  double log_uniform(double low, double high) { return low * std::pow(high / low, unit()); }
  double normal() { return normal_(engine_); }
  double exponential() { return -std::log(unit()); }
  bool chance(double probability) { return unit() < probability; }
  size_t below(size_t bound) { return static_cast<size_t>(unit() * static_cast<double>(bound)); }
  // From low to high inclusive, with every order of magnitude equally likely.
  size_t count(size_t low, size_t high) {
    return static_cast<size_t>(
        log_uniform(static_cast<double>(low), static_cast<double>(high + 1)));
  }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace alix
