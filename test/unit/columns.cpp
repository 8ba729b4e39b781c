#include "columns.h"

#include <algorithm>
#include <limits>

namespace alix::test {
namespace {

using Random = std::mt19937_64;

double cents(Random& random) { return (static_cast<double>(random() % 2000000) - 500000) / 100; }

Key special_float(uint64_t /*row*/, Random& random) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr double kValues[] = {0.0, -0.0, kInfinity, -kInfinity, 5e-324, -5e-324, 1.5, 1e308};
  const uint64_t choice = random() % 10;
  return choice < 8 ? key_from_float(kValues[choice]) : kMaxKey - random() % kNegativeNaNs;
}

Tid tid_at(uint64_t slot) { return (slot / 157) << kOffsetBits | slot % 157; }

}  // namespace

const std::vector<Column>& columns() {
  constexpr KeyKind kInteger = KeyKind::kInteger;
  static const std::vector<Column> all{
      {"serial", kInteger, [](uint64_t row, Random&) { return kSignBit + row; }},
      {"gappy", kInteger, [](uint64_t row, Random& r) { return row * 3 + r() % 3; }},
      {"random", kInteger, [](uint64_t, Random& r) -> Key { return r(); }},
      {"equal", kInteger, [](uint64_t, Random&) { return kMaxKey; }},
      {"few", kInteger, [](uint64_t, Random& r) -> Key { return r() % 7 * 1000003; }},
      {"minutes", kInteger,
       [](uint64_t row, Random& r) { return (row / 14 * 2 + r() % 2) * 60000000; }},
      {"powers", kInteger,
       [](uint64_t, Random& r) {
         const Key base = Key{1} << r() % 64;
         return base + r() % 50;
       }},
      {"sentinels", kInteger,
       [](uint64_t row, Random& r) { return r() % 100 == 0 ? r() % 2 * kMaxKey : kSignBit + row; }},
      {"prices", KeyKind::kFloat8, [](uint64_t, Random& r) { return key_from_float(cents(r)); }},
      {"mostly_prices", KeyKind::kFloat8,
       [](uint64_t, Random& r) {
         const double price = cents(r);
         return key_from_float(r() % 50 == 0 ? price / 7 : price);
       }},
      {"short_prices", KeyKind::kFloat4,
       [](uint64_t, Random& r) { return key_from_float(static_cast<float>(cents(r))); }},
      {"special", KeyKind::kFloat8, special_float},
      {"jittered", kInteger, [](uint64_t row, Random& r) { return row * 1000000 + r() % 1000000; }},
  };
  return all;
}

const Column& column(const std::string& name) {
  return *std::ranges::find(columns(), name, &Column::name);
}

std::vector<Entry> make_entries(const Column& column, Heap heap, uint32_t count, uint64_t seed) {
  Random random(seed);
  std::vector<Entry> entries(count);
  for (uint32_t row = 0; row < count; ++row) entries[row].key = column.key_of(row, random);
  std::sort(entries.begin(), entries.end());

  Tid previous = 0;
  for (uint32_t row = 0; row < count; ++row) {
    Tid& tid = entries[row].tid = tid_at(row);
    if (heap == Heap::kVaryingWidths) {
      const bool is_full = (previous & kOffsetMask) > 50 && random() % 8 == 0;
      previous = tid = is_full ? (previous | kOffsetMask) + 1 : previous + 1;
    } else if (heap == Heap::kFewMoved && random() % 100 == 0) {
      tid = tid_at(10000000 + row);
    } else if (heap == Heap::kShuffled) {
      std::swap(tid, entries[random() % (row + 1)].tid);
    } else if (heap == Heap::kAnywhere) {
      tid = random() % kNullTid;
      if (random() % 20 == 0) entries[row] = {tid + kNullTid, kMaxKey};
    }
  }
  std::sort(entries.begin(), entries.end());
  return entries;
}

}  // namespace alix::test
