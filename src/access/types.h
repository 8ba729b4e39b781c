// The supported column types, and how their values and heap addresses become entries and back.
#pragma once

#include "codec/key.h"
#include "storage/buffers.h"

namespace alix {

enum class Type : uint8_t {
  kInt2,
  kInt4,
  kInt8,
  kDate,
  kTimestamp,
  kTimestampTz,
  kFloat4,
  kFloat8
};

std::optional<Type> find_type(Oid type);

// Raises an error if the type is not supported.
Type require_type(Oid type);

inline Type type_of(Relation index) { return require_type(index->rd_opcintype[0]); }

constexpr KeyKind kind_of(Type type) {
  if (type == Type::kFloat4) return KeyKind::kFloat4;
  return type == Type::kFloat8 ? KeyKind::kFloat8 : KeyKind::kInteger;
}

static_assert(sizeof(Datum) == 8, "alix needs a 64-bit server");

// Widening and narrowing by the processor could alter a NaN's bits.
inline double widen(uint32_t bits) {
  const auto value = std::bit_cast<float>(bits);
  if (!std::isnan(value)) return value;
  return std::bit_cast<double>(uint64_t{bits >> 31} << 63 | uint64_t{0x7FF} << 52 |
                               uint64_t{bits & 0x7FFFFF} << 29);
}

inline uint32_t narrow(double value) {
  if (!std::isnan(value)) return std::bit_cast<uint32_t>(static_cast<float>(value));
  const auto bits = std::bit_cast<uint64_t>(value);
  return static_cast<uint32_t>(bits >> 63 << 31 | 0x7F800000 | (bits >> 29 & 0x7FFFFF));
}

inline Key key_from_datum(Type type, Datum value) {
  switch (type) {
    case Type::kInt2:
      return key_from_integer(DatumGetInt16(value));
    case Type::kInt4:
    case Type::kDate:
      return key_from_integer(DatumGetInt32(value));
    case Type::kFloat4:
      return key_from_float(widen(DatumGetUInt32(value)));
    case Type::kFloat8:
      return key_from_float(std::bit_cast<double>(value));
    default:
      return key_from_integer(DatumGetInt64(value));
  }
}

inline Datum datum_from_key(Type type, Key key) {
  if (type == Type::kFloat8) return std::bit_cast<Datum>(float_from_key(key));
  if (type == Type::kFloat4) return Int32GetDatum(static_cast<int32>(narrow(float_from_key(key))));
  return Int64GetDatum(integer_from_key(key));
}

// The keys from first to last. Its layout lets it be sorted as an Entry.
struct KeySpan {
  Key last;
  Key first;

  constexpr bool empty() const { return last < first; }
};

// The keys that SQL holds equal to this one: both zeros are equal, and so are all NaNs.
constexpr KeySpan equal_keys(Type type, Key key) {
  constexpr Key kZero = key_from_float(0.0);
  constexpr Key kInfinity = key_from_float(std::numeric_limits<double>::infinity());
  if (kind_of(type) == KeyKind::kInteger) return {key, key};
  if (key > kInfinity) return {.last = kMaxKey, .first = kInfinity + 1};
  return key == kZero || key == kZero - 1 ? KeySpan{.last = kZero, .first = kZero - 1}
                                          : KeySpan{key, key};
}

// The entries that a unique index holds equal to this one.
constexpr Range equal_entries(Type type, Entry entry) {
  const KeySpan keys = equal_keys(type, entry.key);
  return entry.is_null() ? kAllNulls : key_range(keys.first, keys.last);
}

[[noreturn]] void report_bad_offset(OffsetNumber offset);

inline Tid tid_from_pointer(const ItemPointerData& pointer) {
  const Tid row = pointer.ip_posid - Tid{1};
  if (row > kOffsetMask) [[unlikely]]
    report_bad_offset(pointer.ip_posid);
  return (Tid{pointer.ip_blkid.bi_hi} << 16 | pointer.ip_blkid.bi_lo) << kOffsetBits | row;
}

inline BlockNumber heap_block(Entry entry) {
  return static_cast<BlockNumber>(entry.tid >> kOffsetBits);
}

// Comes before a stored entry's row is fetched: asked for the invalid block, a heap extends itself.
inline void require_heap_block(Relation index, Block leaf, Entry entry) {
  if (heap_block(entry) == InvalidBlockNumber) [[unlikely]] {
    report_damage(index, leaf, "An entry points to no block of the table.");
  }
}

inline ItemPointerData pointer_of(Entry entry) {
  const BlockNumber block = heap_block(entry);
  return {{static_cast<uint16>(block >> 16), static_cast<uint16>(block)},
          static_cast<OffsetNumber>((entry.tid & kOffsetMask) + 1)};
}

inline Entry make_entry(Type type, Datum value, bool is_null, const ItemPointerData& row) {
  const Tid tid = tid_from_pointer(row);
  return is_null ? Entry{tid + kNullTid, kMaxKey} : Entry{tid, key_from_datum(type, value)};
}

}  // namespace alix
