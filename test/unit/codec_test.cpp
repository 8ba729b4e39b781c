#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "codec/segment_writer.h"
#include "codec/sort.h"
#include "columns.h"

namespace alix::test {
namespace {

struct Packed {
  Packed(std::span<const Entry> entries, KeyKind kind) {
    SegmentWriter writer(kind);
    header = writer.plan(entries);
    payload.resize(header.payload_bytes() + kPackingSlack);
    writer.write(payload.data());
  }
  Segment segment() const { return {header, payload.data()}; }

  SegmentHeader header{};
  std::vector<std::byte> payload;
};

// Without the two marks and the segment headers.
double bits_per_entry(const std::string& name, Heap heap) {
  const std::vector<Entry> entries = make_entries(column(name), heap, 100000);
  double bits = 0;
  for (std::span<const Entry> rest = entries; !rest.empty();) {
    const uint32_t length = natural_length(rest.first(std::min<size_t>(rest.size(), 256)));
    const Packed packed(rest.first(length), column(name).kind);
    bits += 8.0 * (packed.header.payload_bytes() - packed.header.keys_offset());
    rest = rest.subspan(length);
  }
  return bits / static_cast<double>(entries.size());
}

TEST(Key, FloatsKeepTheirOrderAndBitsWithEveryNaNLast) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const std::vector<double> ascending{-kInfinity, -1e308, -1, -5e-324,  -0.0,
                                      0.0,        5e-324, 1,  kInfinity};
  for (size_t i = 1; i < ascending.size(); ++i) {
    EXPECT_LT(key_from_float(ascending[i - 1]), key_from_float(ascending[i]));
  }
  EXPECT_EQ(key_from_float(-kInfinity), 0U);
  EXPECT_EQ(key_from_float(-0.0) + 1, key_from_float(0.0));
  std::mt19937_64 random(1);
  for (int i = 0; i < 100000; ++i) {
    const uint64_t bits = random() | (i % 2 == 0 ? uint64_t{0x7FF} << 52 : 0);
    const auto value = std::bit_cast<double>(bits);
    ASSERT_EQ(std::bit_cast<uint64_t>(float_from_key(key_from_float(value))), bits);
    ASSERT_EQ(key_from_float(value) > key_from_float(kInfinity), std::isnan(value));
  }
}

TEST(Bits, EveryWidthRoundTrips) {
  std::mt19937_64 random(1);
  for (unsigned bits = 0; bits <= 64; ++bits) {
    const unsigned width = packed_width(low_bits(bits));
    std::vector<uint64_t> values(77);
    for (uint64_t& value : values) value = random() & low_bits(bits);
    std::vector<std::byte> array(packed_bytes(values.size(), width) + kPackingSlack);
    pack(array.data(), values.size(), width, [&](uint32_t i) { return values[i]; });
    for (uint32_t i = 0; i < values.size(); ++i)
      ASSERT_EQ(unpack(array.data(), i, width), values[i]);
  }
}

TEST(Search, AnyGuessFindsTheAnswer) {
  for (uint32_t count = 0; count < 40; ++count) {
    for (uint32_t answer = 0; answer <= count; ++answer) {
      for (uint32_t guess = 0; guess < count + 3; ++guess) {
        ASSERT_EQ(search_outward(count, guess,
                                 [&](uint32_t at) {
                                   EXPECT_LT(at, count);
                                   return at < answer;
                                 }),
                  answer);
      }
    }
  }
}

void expect_round_trip(std::span<const Entry> entries, KeyKind kind, std::mt19937_64& random) {
  const Packed packed(entries, kind);
  ASSERT_TRUE(packed.header.is_readable(packed.header.payload_bytes()));
  const Segment segment = packed.segment();
  for (uint32_t at = 0; at < entries.size(); ++at) ASSERT_EQ(segment.entry(at), entries[at]);

  for (int probe = 0; probe < 20; ++probe) {
    const auto near = [&] {
      const Entry entry = entries[random() % entries.size()];
      const Entry bounds[] = {
          entry, entry.next(), {0, entry.key}, {kNullTid, entry.key}, {0, entry.key + 1}};
      return bounds[random() % std::size(bounds)];
    };
    const auto [low, high] = std::minmax({near(), near()});
    const std::vector<Entry> expected(std::lower_bound(entries.begin(), entries.end(), low),
                                      std::lower_bound(entries.begin(), entries.end(), high));
    const auto [first, last] = segment.positions({low, high}, random() % 1100);
    std::vector<Entry> found(last - first);
    segment.decode(first, last, kAllStored, found.data());
    ASSERT_EQ(found, expected);
  }
}

TEST(Segment, RoundTripsAndFindsRangesOnEveryKindOfColumn) {
  std::mt19937_64 random(2);
  for (const Column& kind : columns()) {
    for (const Heap heap : kHeaps) {
      SCOPED_TRACE(kind.name + " on heap " + std::to_string(static_cast<int>(heap)));
      const std::vector<Entry> entries = make_entries(kind, heap, 5000);
      for (const uint32_t length : {1, 2, 3, 17, 255, 256, 257, 512, 1024}) {
        for (const size_t start : {size_t{0}, entries.size() - length, random() % 3900}) {
          ASSERT_NO_FATAL_FAILURE(
              expect_round_trip(std::span(entries).subspan(start, length), kind.kind, random));
        }
      }
    }
  }
}

TEST(Segment, EachEncodingPays) {
  EXPECT_LT(bits_per_entry("serial", Heap::kInOrder), 0.1);
  EXPECT_LT(bits_per_entry("serial", Heap::kVaryingWidths), 0.6);
  EXPECT_LT(bits_per_entry("serial", Heap::kFewMoved), 1.5);
  EXPECT_LT(bits_per_entry("jittered", Heap::kInOrder), 20.2);
  EXPECT_LT(bits_per_entry("sentinels", Heap::kInOrder), 2);
  EXPECT_LT(bits_per_entry("minutes", Heap::kInOrder), 2);
  EXPECT_LT(bits_per_entry("few", Heap::kShuffled), 8.5);
  EXPECT_LT(bits_per_entry("prices", Heap::kInOrder), 10);
  EXPECT_LT(bits_per_entry("short_prices", Heap::kInOrder), 10);
  EXPECT_LT(bits_per_entry("mostly_prices", Heap::kInOrder), 12);
}

TEST(Sort, AgreesWithTheStandardSortWithAndWithoutDispatch) {
  for (const bool dispatch : {false, true}) {
    for (const char* name : {"random", "few"}) {
      const std::vector<Entry> sorted = make_entries(column(name), Heap::kAnywhere, 20000);
      std::vector<Entry> entries = sorted;
      std::shuffle(entries.begin(), entries.end(), std::mt19937_64(3));
      vector_sort(entries, dispatch);
      EXPECT_EQ(entries, sorted);
    }
  }
}

}  // namespace
}  // namespace alix::test
