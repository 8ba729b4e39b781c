#include "inspect/profile.h"

extern "C" {
#include "utils/date.h"
}

namespace alix {
namespace {

bool is_finite(Type type, Entry entry) {
  if (entry.is_null()) return false;
  if (kind_of(type) != KeyKind::kInteger) return std::isfinite(float_from_key(entry.key));
  const int64_t value = integer_from_key(entry.key);
  if (type == Type::kDate) return !DATE_NOT_FINITE(value);
  return (type != Type::kTimestamp && type != Type::kTimestampTz) || !TIMESTAMP_NOT_FINITE(value);
}

}  // namespace

Profile::Profile(const Walk& walk) {
  walk.for_each_copy([&](const NodeCopy& node) { totals.add(node); });
  if (totals.entries == 0) return;
  const Type type = type_of(walk.index());
  uint64_t first = 0;
  walk.for_each_copy(0, [&](const NodeCopy& leaf) {
    const std::span<const Entry> entries = entries_of(leaf, kUnburied);
    add_to_bands(leaf, first);
    add_quantiles(type, entries, first);
    first += entries.size();
  });
}

// Entries that arrived after the totals were taken fall past the last band.
void Profile::add_to_bands(const NodeCopy& leaf, uint64_t first) {
  const NodeSummary summary = summarize(leaf.page);
  if (summary.entries == 0) return;
  const double bands_per_entry = kBands / static_cast<double>(totals.entries);
  const double from = static_cast<double>(first) * bands_per_entry;
  const double to = from + summary.entries * bands_per_entry;
  for (auto at = static_cast<size_t>(from); at < kBands && static_cast<double>(at) < to; ++at) {
    const auto start = static_cast<double>(at);
    const double overlap = std::min(to, start + 1) - std::max(from, start);
    bands[at].family_shares[static_cast<size_t>(leaf.header().family)] += overlap;
    bands[at].mean_error += overlap * summary.mean_error;
    bands[at].bytes_per_entry += overlap * kPageBytes / summary.entries;
  }
}

void Profile::add_quantiles(Type type, std::span<const Entry> entries, uint64_t first) {
  const auto count = static_cast<uint64_t>(totals.entries);
  for (; next_step_ <= kSteps; ++next_step_) {
    const uint64_t at = std::min(next_step_ * count / kSteps, count - 1) - first;
    if (at >= entries.size()) return;
    if (!is_finite(type, entries[at])) continue;
    quantiles_[quantile_count_++] = {entries[at].key, static_cast<double>(next_step_) / kSteps};
  }
}

}  // namespace alix
