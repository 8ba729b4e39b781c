#include "access/unique.h"

#include "storage/descent.h"
#include "storage/wal.h"

namespace alix {
namespace {

// Indexes have no rows of their own, so their tuple locks are free to stand for values.
ItemPointerData lock_name(const Range& equals) {
  const auto hash = static_cast<uint32_t>(equals.low.key * 0x9E3779B97F4A7C15 >> 33);
  return pointer_of({Tid{hash} << kOffsetBits, 0});
}

}  // namespace

char* describe_value(Relation index, Entry entry) {
  Datum value = datum_from_key(type_of(index), entry.key);
  bool is_null = entry.is_null();
  return BuildIndexValueDescription(index, &value, &is_null);
}

UniqueCheck::UniqueCheck(Relation index, Relation heap, Entry entry, IndexUniqueCheck mode)
    : index_(index),
      heap_(heap),
      entry_(entry),
      mode_(mode),
      equals_(equal_entries(type_of(index), entry)) {}

void UniqueCheck::check_row(Entry other, bool& is_dead) {
  if (mode_ == UNIQUE_CHECK_EXISTING && other.tid == entry_.tid) {
    found_own_ = true;
    return;
  }
  rival_ = pointer_of(other);
  InitDirtySnapshot(dirty_);
  if (!table_index_fetch_tuple_check(heap_, &rival_, &dirty_, &is_dead)) return;
  is_dead = false;
  if (mode_ == UNIQUE_CHECK_PARTIAL) {
    outcome_ = Outcome::kPossibleConflict;
  } else if (TransactionIdIsValid(dirty_.xmin) || TransactionIdIsValid(dirty_.xmax)) {
    outcome_ = Outcome::kMustWait;
  } else {
    // CREATE INDEX CONCURRENTLY adds rows that may have died since it saw them.
    ItemPointerData own = pointer_of(entry_);
    const bool is_live = table_index_fetch_tuple_check(heap_, &own, SnapshotSelf, nullptr);
    outcome_ = is_live ? Outcome::kConflict : Outcome::kOwnRowDead;
  }
}

// Checks the part of `rest` that this exclusively locked leaf holds, and takes it off `rest`.
void UniqueCheck::check_leaf(const Node& leaf, Range& rest) {
  std::array<Entry, kMaxReadEntries> others;
  while (outcome_ == Outcome::kNoneYet && !rest.empty() &&
         leaf.header().fences.contains(rest.low)) {
    const uint32_t count = require_sound(
        Leaf(*leaf.page).read(rest, {.filter = kUnmarked}, others.data()), index_, leaf.block);
    uint32_t dead = 0;
    for (uint32_t i = 0; i < count && outcome_ == Outcome::kNoneYet; ++i) {
      require_heap_block(index_, leaf.block, others[i]);
      bool is_dead = false;
      check_row(others[i], is_dead);
      if (is_dead) others[dead++] = others[i];
    }
    mark_leaf(index_, leaf, {others.data(), dead}, kDeadHint);
  }
}

// Returns the entry's leaf, locked, or no node if one leaf holds the value after all.
Node UniqueCheck::check_many_leaves() {
  ItemPointerData name = lock_name(equals_);
  LockTuple(index_, &name, ExclusiveLock);
  holds_value_lock_ = true;
  // A pinned leaf keeps its low fence. While that divides the value, every inserter comes this way.
  guard_ = lock_node(index_, {.target = equals_.high.previous()});
  const bool is_divided = equals_.low < guard_.header().fences.low;
  guard_.unlock();
  if (!is_divided) return {};

  for (Range rest = equals_; outcome_ == Outcome::kNoneYet && !rest.empty();) {
    CHECK_FOR_INTERRUPTS();
    Node leaf = lock_node(index_, {.target = rest.low, .lock = Lock::kExclusive});
    check_leaf(leaf, rest);
    leaf.release();
  }
  return lock_node(index_, {.target = entry_, .lock = Lock::kExclusive});
}

Node UniqueCheck::check_and_lock() {
  for (;; finish()) {
    outcome_ = Outcome::kNoneYet;
    Node leaf = lock_node(index_, {.target = entry_, .lock = Lock::kExclusive});
    const Range& fences = leaf.header().fences;
    if (fences.low <= equals_.low && equals_.high <= fences.high) {
      Range rest = equals_;
      check_leaf(leaf, rest);
    } else {
      leaf.release();
      leaf = check_many_leaves();
      if (!leaf) continue;
    }

    if (outcome_ == Outcome::kMustWait) {
      leaf.release();
      finish();
      wait();
      continue;
    }
    if (outcome_ == Outcome::kConflict) {
      // A serializable transaction that has looked for the value first should be told to retry.
      CheckForSerializableConflictIn(index_, nullptr, leaf.block);
      leaf.release();
      report_conflict();
    }
    if (mode_ == UNIQUE_CHECK_EXISTING && outcome_ == Outcome::kNoneYet && !found_own_) {
      report_damage(index_, leaf.block,
                    "A row's entry is missing; the indexed expression may not be immutable.");
    }
    return leaf;
  }
}

void UniqueCheck::finish() {
  guard_.unpin();
  if (!std::exchange(holds_value_lock_, false)) return;
  ItemPointerData name = lock_name(equals_);
  UnlockTuple(index_, &name, ExclusiveLock);
}

void UniqueCheck::wait() {
  const TransactionId rival = TransactionIdIsValid(dirty_.xmin) ? dirty_.xmin : dirty_.xmax;
  if (dirty_.speculativeToken != 0) {
    SpeculativeInsertionWait(rival, dirty_.speculativeToken);
  } else {
    ItemPointerData own = pointer_of(entry_);
    XactLockTableWait(rival, index_, &own, XLTW_InsertIndex);
  }
}

void UniqueCheck::report_conflict() const {
  const char* value = describe_value(index_, entry_);
  ereport(ERROR, (errcode(ERRCODE_UNIQUE_VIOLATION),
                  errmsg("duplicate key value violates unique constraint \"%s\"",
                         RelationGetRelationName(index_)),
                  value != nullptr ? errdetail("Key %s already exists.", value) : 0,
                  errtableconstraint(heap_, RelationGetRelationName(index_))));
}

}  // namespace alix
