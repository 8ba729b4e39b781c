// What the stored forms of all families share. The layouts are part of the page format.
//
// Fields are in the machine's byte order, with no padding and no alignment. Every model starts
// with a u64 base key, and is a function of key_offset(key, base). Each family's file gives the
// rest of its layout; the linear one is here because lookups inline it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#include "codec/key.h"

namespace alix {

template <typename Field>
inline Field read_field(const std::byte* bytes, size_t index = 0) {
  Field field;
  std::memcpy(&field, bytes + index * sizeof(Field), sizeof(Field));
  return field;
}

// key - base, subtracted in integers because neighbouring large keys share a float. Saturates at
// 2^63 either way.
inline float key_offset(Key key, Key base) {
  int64_t difference = 0;
  if (__builtin_sub_overflow(integer_from_key(key), integer_from_key(base), &difference))
      [[unlikely]] {
    return key > base ? 0x1p63F : -0x1p63F;
  }
  return static_cast<float>(difference);
}

struct Linear {
  Key base;
  float slope;
  float intercept;

  float operator()(float offset) const { return slope * offset + intercept; }
};
static_assert(sizeof(Linear) == 16 && std::numeric_limits<float>::is_iec559);

}  // namespace alix
