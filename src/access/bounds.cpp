#include "access/bounds.h"

extern "C" {
#include "pgtime.h"
#include "utils/date.h"
#include "utils/timestamp.h"
}

namespace alix {
namespace {

// Where a constant falls among the column's keys. The keys below equal.first are less than it, and
// those above equal.last greater. If no key equals it, first is last + 1. If it is blurred, the
// keys in `equal` may compare either way.
struct Place {
  KeySpan equal;
  bool is_blurred = false;
};

// Microseconds from PostgreSQL's epoch. Dates reach further than timestamps do.
using Time = __int128_t;
constexpr Time kInfinite = Time{1} << 100;

Time time_of(Type type, Datum value) {
  const int64 number = type == Type::kDate ? DatumGetDateADT(value) : DatumGetTimestamp(value);
  if (number == (type == Type::kDate ? DATEVAL_NOBEGIN : DT_NOBEGIN)) return -kInfinite;
  if (number == (type == Type::kDate ? DATEVAL_NOEND : DT_NOEND)) return kInfinite;
  return Time{number} * (type == Type::kDate ? USECS_PER_DAY : 1);
}

// The last key at or below a time, or with round_up the first at or above it.
Key key_near(Type column, Time time, bool round_up) {
  const bool is_date = column == Type::kDate;
  const int64 lowest = is_date ? DATEVAL_NOBEGIN : DT_NOBEGIN;
  const int64 highest = is_date ? DATEVAL_NOEND : DT_NOEND;
  if (time == kInfinite || time == -kInfinite) return key_from_integer(time > 0 ? highest : lowest);
  if (is_date) {
    const Time rest = time % USECS_PER_DAY;
    time = time / USECS_PER_DAY + (round_up && rest > 0 ? 1 : 0) - (!round_up && rest < 0 ? 1 : 0);
  }
  // A finite time beyond the column's range lies between its finite values and its infinity.
  time = round_up ? std::clamp<Time>(time, lowest + 1, highest)
                  : std::clamp<Time>(time, lowest, highest - 1);
  return key_from_integer(static_cast<int64>(time));
}

// The instant that the server's comparisons take a local date or timestamp for.
Time instant_of(Type type, Datum value) {
  int overflow = 0;
  const TimestampTz instant =
      type == Type::kDate ? date2timestamptz_opt_overflow(DatumGetDateADT(value), &overflow)
                          : timestamp2timestamptz_opt_overflow(DatumGetTimestamp(value), &overflow);
  if (overflow == 0) return time_of(Type::kTimestampTz, TimestampTzGetDatum(instant));
  return overflow > 0 ? kInfinite - 1 : 1 - kInfinite;
}

// The session's least and greatest offset from UTC within a few days of an instant.
std::pair<Time, Time> offsets_around(TimestampTz instant) {
  constexpr pg_time_t kReach = pg_time_t{3} * SECS_PER_DAY;
  const pg_time_t centre = timestamptz_to_time_t(instant);
  std::pair<Time, Time> offsets{kInfinite, -kInfinite};
  for (pg_time_t at = centre - kReach; at <= centre + kReach;) {
    long before = 0;
    long after = 0;
    int is_summer = 0;
    pg_time_t change = 0;
    const int found = pg_next_dst_boundary(&at, &before, &is_summer, &change, &after, &is_summer,
                                           session_timezone);
    if (found < 0) return {-8 * USECS_PER_DAY, 8 * USECS_PER_DAY};
    const Time offset = Time{before} * USECS_PER_SEC;
    offsets = {std::min(offsets.first, offset), std::max(offsets.second, offset)};
    if (found == 0) break;
    at = std::max(change, at + 1);
  }
  return offsets;
}

Place place_of_time(const Comparison& comparison, Datum value) {
  Time earliest = comparison.column == Type::kTimestampTz ? instant_of(comparison.constant, value)
                                                          : time_of(comparison.constant, value);
  Time latest = earliest;
  if (comparison.constant == Type::kTimestampTz &&
      !TIMESTAMP_NOT_FINITE(DatumGetTimestampTz(value))) {
    // The server converts the column's local time instead, which is not monotonic where the clocks
    // change, but always uses one of the offsets nearby. At the ends of its range it also clamps.
    const auto [least, greatest] = offsets_around(DatumGetTimestampTz(value));
    const bool is_at_end = earliest < MIN_TIMESTAMP + 8 * USECS_PER_DAY ||
                           earliest > END_TIMESTAMP - 8 * USECS_PER_DAY;
    earliest += least - (is_at_end ? 8 * USECS_PER_DAY : 0);
    latest += greatest + (is_at_end ? 8 * USECS_PER_DAY : 0);
  }
  return {{.last = key_near(comparison.column, latest, false),
           .first = key_near(comparison.column, earliest, true)},
          earliest != latest};
}

Place place_of(const Comparison& comparison, Datum value) {
  const Type column = comparison.column;
  const bool is_time =
      column == Type::kDate || column == Type::kTimestamp || column == Type::kTimestampTz;
  if (is_time && comparison.constant != column) return place_of_time(comparison, value);
  // Integers of every width share one space of keys, and so do floats.
  return {equal_keys(column, key_from_datum(comparison.constant, value))};
}

}  // namespace

KeySpan matching_keys(const Comparison& comparison, Datum value, bool& is_lossy) {
  const auto [equal, is_blurred] = place_of(comparison, value);
  is_lossy |= is_blurred;
  const KeySpan at_most{.last = equal.last, .first = 0};
  const KeySpan at_least{.last = kMaxKey, .first = equal.first};
  switch (comparison.strategy) {
    case BTEqualStrategyNumber:
      return equal;
    case BTLessEqualStrategyNumber:
      return at_most;
    case BTGreaterEqualStrategyNumber:
      return at_least;
    case BTLessStrategyNumber:
      if (is_blurred) return at_most;
      return equal.first == 0 ? kNoKeys : KeySpan{.last = equal.first - 1, .first = 0};
    case BTGreaterStrategyNumber:
      if (is_blurred) return at_least;
      return equal.last == kMaxKey ? kNoKeys : KeySpan{.last = kMaxKey, .first = equal.last + 1};
    default:
      elog(ERROR, "unrecognized strategy number %d", comparison.strategy);
  }
}

}  // namespace alix
