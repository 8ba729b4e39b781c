// A logarithm that vectorises, and gives the same bits with every C library.
#pragma once

#include <bit>
#include <cstdint>

namespace alix {

// Within 0.008 of log2(x) for a positive normal x, and exact at powers of two. Read as an integer,
// a float is a piecewise-linear logarithm of itself; a parabola in the mantissa bends it true.
// Multivariate models are stored in terms of this function, so it is part of the page format.
inline float rough_log2(float x) {
  const auto bits = std::bit_cast<uint32_t>(x);
  const float mantissa = static_cast<float>(static_cast<int32_t>(bits & 0x7FFFFFU)) * 0x1p-23F;
  const auto exponent = static_cast<float>(static_cast<int32_t>(bits >> 23) - 127);
  return exponent + mantissa * (1.3466F - 0.3466F * mantissa);
}

}  // namespace alix
