// Arrays of fixed-width integers, packed from the lowest bit of the first byte upward.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace alix {

static_assert(std::endian::native == std::endian::little, "alix needs a little-endian processor");

// Packed arrays are read and written in whole words, so this many bytes must follow each one.
inline constexpr uint32_t kPackingSlack = 8;

// Starts loading a cache line. GCC drops calls to a function that only prefetches unless it has
// inlined them first, so any such function is marked always_inline.
[[gnu::always_inline]] inline void prefetch(const void* base, ptrdiff_t offset = 0) {
  __builtin_prefetch(static_cast<const char*>(base) + offset);
}

template <typename T>
inline T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <typename T>
inline void store(std::byte* to, const T& value) {
  std::memcpy(to, &value, sizeof value);
}

// The width that holds values up to largest. Widths 57 to 63 would straddle nine bytes.
constexpr unsigned packed_width(uint64_t largest) {
  const auto width = static_cast<unsigned>(std::bit_width(largest));
  return width > 56 ? 64 : width;
}

constexpr uint32_t packed_bytes(uint32_t count, unsigned width) { return (count * width + 7) / 8; }

constexpr uint64_t low_bits(unsigned width) {
  return ((uint64_t{1} << (width & 63)) - 1) | (0 - uint64_t{width >> 6});
}

inline uint64_t unpack(const std::byte* array, uint32_t index, unsigned width) {
  const uint32_t bit = index * width;
  return (load<uint64_t>(array + bit / 8) >> (bit % 8)) & low_bits(width);
}

// Packs value_at(0) to value_at(count - 1), each of which fits the width. Returns the array's end.
template <typename ValueAt>
inline std::byte* pack(std::byte* array, uint32_t count, unsigned width, ValueAt value_at) {
  if (width == 0) return array;
  std::byte* at = array;
  uint64_t word = 0;
  unsigned filled = 0;
  for (uint32_t i = 0; i < count; ++i) {
    word |= uint64_t{value_at(i)} << filled;
    store(at, word);
    filled += width;
    at += filled / 8;
    word = filled == 64 ? 0 : word >> (filled & ~7U);
    filled %= 8;
  }
  return array + packed_bytes(count, width);
}

}  // namespace alix
