// Checks that no other live row has an entry's value, with the same outcomes as btree.
#pragma once

#include "access/types.h"
#include "storage/buffers.h"

namespace alix {

// The check and the insert must be one step to other inserters of the value. Where one leaf holds
// all of the value's entries, that leaf's lock sees to it. Otherwise a heavyweight lock on the
// value does, with a pin that keeps VACUUM from making the leaves one while the lock is relied on.
class UniqueCheck {
 public:
  UniqueCheck(Relation index, Relation heap, Entry entry, IndexUniqueCheck mode);

  // Waits for transactions that may conflict, and raises unique_violation if one has. Returns the
  // entry's leaf, locked exclusively. The caller holds no page lock, and calls finish() after it
  // has inserted the entry or given up the leaf.
  Node check_and_lock();
  void finish();

  // False if the mode is UNIQUE_CHECK_PARTIAL and there may be a conflict.
  bool is_unique() const { return outcome_ != Outcome::kPossibleConflict; }

 private:
  enum class Outcome : uint8_t { kNoneYet, kOwnRowDead, kPossibleConflict, kMustWait, kConflict };

  void check_leaf(const Node& leaf, Range& rest);
  void check_row(Entry other, bool& is_dead);
  Node check_many_leaves();
  void wait();
  [[noreturn]] void report_conflict() const;

  Relation index_;
  Relation heap_;
  Entry entry_;
  IndexUniqueCheck mode_;
  Range equals_;
  Outcome outcome_ = Outcome::kNoneYet;
  bool found_own_ = false;
  SnapshotData dirty_{};
  ItemPointerData rival_{};
  bool holds_value_lock_ = false;
  Node guard_;
};

// For an error's detail: "(column)=(value)", or null if the user may not see that.
char* describe_value(Relation index, Entry entry);

}  // namespace alix
