#include "columns.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string>

namespace alix {
namespace {

template <typename Number>
std::optional<Number> parse_number(const std::string& text) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc() && result.ptr == end ? std::optional(number) : std::nullopt;
}

// Microseconds, as PostgreSQL keeps timestamps. A time zone is ignored.
std::optional<int64_t> parse_timestamp(const std::string& text) {
  namespace chrono = std::chrono;
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  int hour = 0;
  int minute = 0;
  double second = 0;
  // NOLINTNEXTLINE(cert-err34-c): the widths rule out overflow.
  const int fields = std::sscanf(text.c_str(), "%4d-%2u-%2u%*1[ T]%2d:%2d:%9lf", &year, &month,
                                 &day, &hour, &minute, &second);
  const chrono::year_month_day date{chrono::year(year), chrono::month(month), chrono::day(day)};
  if (fields < 3 || !date.ok()) return std::nullopt;
  const auto minutes = chrono::sys_days(date) + chrono::hours(hour) + chrono::minutes(minute);
  return chrono::microseconds(minutes.time_since_epoch()).count() + std::llround(second * 1e6);
}

std::vector<Key> read_column(const std::filesystem::path& path) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::vector<int64_t> integers;
  std::vector<double> floats;
  std::vector<Key> keys;
  size_t number = 0;
  for (std::string line; std::getline(file, line);) {
    ++number;
    if (line.ends_with('\r')) line.pop_back();
    if (line == "\\N") {
      keys.push_back(kMaxKey);
    } else if (const auto integer = parse_number<int64_t>(line)) {
      integers.push_back(*integer);
    } else if (const auto real = parse_number<double>(line)) {
      floats.push_back(*real);
    } else if (const auto time = parse_timestamp(line)) {
      integers.push_back(*time);
    } else {
      throw std::runtime_error(path.string() + ":" + std::to_string(number) +
                               ": not a number, a date or a timestamp");
    }
  }
  // One float makes it a column of floats.
  for (const double value : floats) keys.push_back(key_from_float(value));
  for (const int64_t value : integers) {
    keys.push_back(floats.empty() ? key_from_integer(value)
                                  : key_from_float(static_cast<double>(value)));
  }
  std::sort(keys.begin(), keys.end());
  return keys;
}

// Appends the runs to sets, and returns their first keys.
std::vector<Key> cut(const KeySet& column, Draws& draws, std::vector<KeySet>& sets) {
  std::vector<Key> firsts;
  for (auto first = column.keys.begin(); first != column.keys.end();) {
    const size_t size = column.inner ? inner_size(draws) : leaf_size(draws);
    const auto end = first + std::min<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(size),
                                                      column.keys.end() - first);
    sets.push_back({column.kind, {first, end}, column.inner});
    firsts.push_back(*first);
    first = end;
  }
  return firsts;
}

}  // namespace

std::vector<KeySet> column_key_sets(const std::filesystem::path& directory, uint64_t seed) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (entry.path().extension() == ".txt") paths.push_back(entry.path());
  }
  if (paths.empty()) throw std::runtime_error("no *.txt file in " + directory.string());
  std::sort(paths.begin(), paths.end());

  std::vector<KeySet> sets;
  Draws draws(seed, 0);
  for (const auto& path : paths) {
    // The kind goes into CSV and Markdown unquoted.
    std::string kind = path.stem();
    std::replace_if(
        kind.begin(), kind.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    const KeySet fences{kind, cut({kind, read_column(path)}, draws, sets), true};
    cut(fences, draws, sets);
  }
  return sets;
}

}  // namespace alix
