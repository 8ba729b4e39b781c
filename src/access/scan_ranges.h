// The ranges of entries that a scan's conditions allow: disjoint, and in the index's order of
// values. NULLs come before or after them, as the index was declared.
#pragma once

#include "access/bounds.h"

namespace alix {

class ScanRanges {
 public:
  // Arrays' spans are kept in a child of the current memory context.
  explicit ScanRanges(Relation index);

  // Allocates only when an array is longer than any before, or is stored out of line.
  void set(std::span<const ScanKeyData> keys);

  // Frees what set() has allocated.
  void release();

  Type type() const { return type_; }
  int64_t size() const { return static_cast<int64_t>(spans_.size()) + (has_nulls_ ? 1 : 0); }

  // Whether the ranges hold entries that the conditions do not allow.
  bool is_lossy() const { return is_lossy_; }

  Range operator[](int64_t index) const {
    const auto span = static_cast<size_t>(index - (has_nulls_ && nulls_lead_ ? 1 : 0));
    return span < spans_.size() ? key_range(spans_[span].first, spans_[span].last) : kAllNulls;
  }

  // The range that holds an entry which the scan has returned.
  int64_t find(Entry entry) const;

 private:
  // Grows and is reused, so that rescans need not allocate.
  struct Store {
    KeySpan* spans = nullptr;
    size_t capacity = 0;
    MemoryContext context = nullptr;
  };

  Comparison comparison_for(const ScanKeyData& key) const;
  KeySpan* reserve(Store& store, size_t count);
  std::span<KeySpan> array_spans(const ScanKeyData& key, Store& store);

  Type type_;
  bool nulls_lead_;
  bool has_nulls_ = false;
  bool is_lossy_ = false;
  KeySpan hull_ = kAllKeys;
  std::span<KeySpan> spans_;
  MemoryContext parent_;
  std::array<Store, 3> stores_;
};

}  // namespace alix
