// Floats that are short decimals, such as prices and coordinates, as integers times a power of ten.
#pragma once

#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <optional>

#include "codec/key.h"

namespace alix {

// Decoding is one IEEE 754 division of two exact values, so every platform gives the same bits.
static_assert(FLT_EVAL_METHOD == 0, "alix needs floating point without excess precision");

inline constexpr std::array<double, 19> kPowersOfTen{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                     1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                     1e14, 1e15, 1e16, 1e17, 1e18};

struct Decimal {
  KeyKind kind;
  uint8_t places;

  // Numbers are ordered like the keys that they stand for.
  Key key(uint64_t number) const {
    const double value = static_cast<double>(integer_from_key(number)) / kPowersOfTen[places];
    return key_from_float(kind == KeyKind::kFloat4 ? static_cast<float>(value) : value);
  }

  // The number that decodes to exactly this key, if it has few enough digits to be worth storing.
  std::optional<uint64_t> number(Key of) const {
    const double scaled = float_from_key(of) * kPowersOfTen[places];
    if (!(std::fabs(scaled) < (kind == KeyKind::kFloat4 ? 1e7 : 1e14))) return std::nullopt;
    const Key rounded = key_from_integer(static_cast<int64_t>(scaled + std::copysign(0.5, scaled)));
    return key(rounded) == of ? std::optional(rounded) : std::nullopt;
  }
};

}  // namespace alix
