// Keys, heap addresses and entries as ordered integers. Only this header knows a key's width.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

namespace alix {

// Every supported type maps onto Key one-to-one and in order.
using Key = uint64_t;
inline constexpr Key kMaxKey = std::numeric_limits<Key>::max();
inline constexpr Key kSignBit = Key{1} << 63;

// What a column's keys stand for. float4 values are widened to float8 before they become keys.
enum class KeyKind : uint8_t { kInteger, kFloat8, kFloat4 };

constexpr Key key_from_integer(int64_t value) { return static_cast<Key>(value) ^ kSignBit; }
constexpr int64_t integer_from_key(Key key) { return static_cast<int64_t>(key ^ kSignBit); }

// Ordering a float's bits leaves the negative NaNs first. Rotating by their number moves them
// behind the positive ones, so that every NaN sorts last and keeps its bits.
inline constexpr Key kNegativeNaNs = (Key{1} << 52) - 1;

constexpr Key key_from_float(double value) {
  const auto bits = std::bit_cast<uint64_t>(value);
  return ((bits & kSignBit) != 0 ? ~bits : bits | kSignBit) - kNegativeNaNs;
}

constexpr double float_from_key(Key key) {
  const Key ordered = key + kNegativeNaNs;
  return std::bit_cast<double>((ordered & kSignBit) != 0 ? ordered ^ kSignBit : ~ordered);
}

// A heap address: (block << kOffsetBits) | (offset - 1). A NULL is stored under kMaxKey with
// kNullTid added, so NULLs sort behind every value and no key serves as a sentinel.
using Tid = uint64_t;
inline constexpr unsigned kOffsetBits = 11;
inline constexpr Tid kOffsetMask = (Tid{1} << kOffsetBits) - 1;
inline constexpr Tid kNullTid = Tid{1} << (32 + kOffsetBits);
inline constexpr Tid kTidEnd = 2 * kNullTid;

// Ordered by key, then TID. The layout is that of a little-endian 128-bit integer, for sorting.
struct Entry {
  Tid tid;
  Key key;

  friend constexpr bool operator==(Entry a, Entry b) = default;
  friend constexpr bool operator<(Entry a, Entry b) { return a.rank() < b.rank(); }
  friend constexpr bool operator>(Entry a, Entry b) { return b < a; }
  friend constexpr bool operator<=(Entry a, Entry b) { return !(b < a); }
  friend constexpr bool operator>=(Entry a, Entry b) { return !(a < b); }

  constexpr bool is_null() const { return tid >= kNullTid; }
  // Bounds just above and just below this entry. The one below needs an entry above kFirstEntry.
  constexpr Entry next() const { return {tid + 1, key}; }
  constexpr Entry previous() const {
    return tid > 0 ? Entry{tid - 1, key} : Entry{kTidEnd, key - 1};
  }

 private:
  constexpr __uint128_t rank() const { return (__uint128_t{key} << 64) | tid; }
};

inline constexpr Entry kFirstEntry{0, 0};
inline constexpr Entry kFirstNull{kNullTid, kMaxKey};
inline constexpr Entry kEndEntry{kTidEnd, kMaxKey};

// The entries from low up to, but without, high.
struct Range {
  Entry low;
  Entry high;

  friend constexpr bool operator==(const Range& a, const Range& b) = default;
  constexpr bool empty() const { return high <= low; }
  constexpr bool contains(Entry entry) const { return low <= entry && entry < high; }
};

inline constexpr Range kEverything{kFirstEntry, kEndEntry};
inline constexpr Range kAllNulls{kFirstNull, kEndEntry};

// The entries whose key is first, last or between them, without the NULLs.
constexpr Range key_range(Key first, Key last) { return {{0, first}, {kNullTid, last}}; }

}  // namespace alix
