#include "access/scan_ranges.h"

#include "access/sorting.h"

extern "C" {
#include "catalog/pg_index.h"
#include "utils/array.h"
}

namespace alix {
namespace {

static_assert(sizeof(KeySpan) == sizeof(Entry) && offsetof(KeySpan, first) == offsetof(Entry, key));

KeySpan overlap(KeySpan a, KeySpan b) {
  return {.last = std::min(a.last, b.last), .first = std::max(a.first, b.first)};
}

// Both lists are sorted and disjoint, and so is the result.
std::span<KeySpan> intersect(std::span<const KeySpan> a, std::span<const KeySpan> b, KeySpan* out) {
  size_t count = 0;
  while (!a.empty() && !b.empty()) {
    const KeySpan both = overlap(a.front(), b.front());
    if (!both.empty()) out[count++] = both;
    auto& ended = a.front().last < b.front().last ? a : b;
    ended = ended.subspan(1);
  }
  return {out, count};
}

// Sorts spans, and joins those that overlap or touch.
std::span<KeySpan> normalize(std::span<KeySpan> spans) {
  sort_entries({reinterpret_cast<Entry*>(spans.data()), spans.size()});
  size_t count = 0;
  for (const KeySpan span : spans) {
    if (count > 0 && span.first - std::min<Key>(span.first, 1) <= spans[count - 1].last) {
      spans[count - 1].last = std::max(spans[count - 1].last, span.last);
    } else {
      spans[count++] = span;
    }
  }
  return spans.first(count);
}

constexpr int width_of(Type type) {
  if (type == Type::kInt2) return 2;
  return type == Type::kInt4 || type == Type::kDate || type == Type::kFloat4 ? 4 : 8;
}

}  // namespace

// Entries are always stored ascending with NULLs last. A descending index is read from the end.
ScanRanges::ScanRanges(Relation index)
    : type_(type_of(index)),
      nulls_lead_(((index->rd_indoption[0] & INDOPTION_NULLS_FIRST) != 0) !=
                  ((index->rd_indoption[0] & INDOPTION_DESC) != 0)),
      parent_(CurrentMemoryContext) {}

Comparison ScanRanges::comparison_for(const ScanKeyData& key) const {
  return {type_, key.sk_subtype == InvalidOid ? type_ : require_type(key.sk_subtype),
          key.sk_strategy};
}

KeySpan* ScanRanges::reserve(Store& store, size_t count) {
  if (count <= store.capacity) return store.spans;
  if (store.context == nullptr) {
    store.context = AllocSetContextCreate(parent_, "alix array keys", ALLOCSET_DEFAULT_SIZES);
  }
  store.capacity = 0;
  MemoryContextReset(store.context);
  store.spans = reinterpret_cast<KeySpan*>(allocate_sortable(store.context, count));
  store.capacity = count;
  return store.spans;
}

std::span<KeySpan> ScanRanges::array_spans(const ScanKeyData& key, Store& store) {
  ArrayType* array = DatumGetArrayTypeP(key.sk_argument);
  const Comparison comparison = comparison_for(key);
  const int width = width_of(comparison.constant);
  const int length = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
  const bits8* is_present = ARR_NULLBITMAP(array);
  const char* element = ARR_DATA_PTR(array);
  KeySpan* spans = reserve(store, length);
  size_t count = 0;
  for (int i = 0; i < length; ++i) {
    if (is_present != nullptr && (is_present[i / 8] >> (i % 8) & 1) == 0) continue;
    const KeySpan span =
        overlap(hull_, matching_keys(comparison, fetch_att(element, true, width), is_lossy_));
    if (!span.empty()) spans[count++] = span;
    element += width;
  }
  if (PointerGetDatum(array) != key.sk_argument) pfree(array);
  return normalize({spans, count});
}

void ScanRanges::set(std::span<const ScanKeyData> keys) {
  hull_ = kAllKeys;
  has_nulls_ = true;
  is_lossy_ = false;
  bool has_arrays = false;
  for (const ScanKeyData& key : keys) {
    has_nulls_ &= (key.sk_flags & SK_SEARCHNULL) != 0;
    if ((key.sk_flags & SK_SEARCHNOTNULL) != 0) continue;
    if ((key.sk_flags & SK_ISNULL) != 0) {
      hull_ = kNoKeys;
    } else if ((key.sk_flags & SK_SEARCHARRAY) != 0) {
      has_arrays = true;
    } else {
      hull_ = overlap(hull_, matching_keys(comparison_for(key), key.sk_argument, is_lossy_));
    }
  }
  spans_ = {&hull_, hull_.empty() ? 0U : 1U};
  if (!has_arrays) return;

  // The spans so far are in one store, the next array's in another, and their overlap in the third.
  for (const ScanKeyData& key : keys) {
    if ((key.sk_flags & SK_SEARCHARRAY) == 0 || spans_.empty()) continue;
    if (spans_.data() == &hull_) {
      spans_ = array_spans(key, stores_[0]);
      continue;
    }
    const std::span<KeySpan> next = array_spans(key, stores_[1]);
    spans_ = intersect(spans_, next, reserve(stores_[2], spans_.size() + next.size()));
    std::swap(stores_[0], stores_[2]);
  }
}

void ScanRanges::release() {
  for (const Store& store : stores_) {
    if (store.context != nullptr) MemoryContextDelete(store.context);
  }
}

int64_t ScanRanges::find(Entry entry) const {
  if (entry.is_null()) return nulls_lead_ ? 0 : size() - 1;
  const auto span = std::ranges::lower_bound(spans_, entry.key, {}, &KeySpan::last);
  return (span - spans_.begin()) + (has_nulls_ && nulls_lead_ ? 1 : 0);
}

}  // namespace alix
