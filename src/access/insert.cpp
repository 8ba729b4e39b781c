#include "access/insert.h"

#include "access/options.h"
#include "access/prune.h"
#include "access/unique.h"
#include "storage/descent.h"
#include "storage/split.h"
#include "storage/wal.h"

namespace alix {
namespace {

struct Insertion {
  Relation index;
  Relation heap;
  Entry entry;
  bool is_new_version;  // An UPDATE has left the key as it was.
};

// Returns true with the leaf still locked and room in its tail, or false with the leaf released.
[[gnu::noinline]] bool make_room(const Insertion& insertion, Node& leaf) {
  const auto& [index, heap, entry, is_new_version] = insertion;
  const NodePolicy policy = policy_of(index);
  prune_hinted(index, heap, leaf);
  if (try_repack(index, leaf, policy)) return true;
  if (is_new_version && prune_old_versions(index, heap, leaf, entry) &&
      try_repack(index, leaf, policy)) {
    return true;
  }
  split_full_leaf(index, leaf, policy);
  return false;
}

// Takes the entry's leaf, locked exclusively, and releases it. False means: find it again.
bool try_insert(const Insertion& insertion, Node leaf) {
  CheckForSerializableConflictIn(insertion.index, nullptr, leaf.block);
  if (Tail(*leaf.page).full() && !make_room(insertion, leaf)) return false;
  append_entry(insertion.index, leaf, insertion.entry);
  leaf.release();
  return true;
}

[[gnu::noinline]] bool insert_unique(const Insertion& insertion, IndexUniqueCheck mode) {
  UniqueCheck check(insertion.index, insertion.heap, insertion.entry, mode);
  for (bool is_done = false; !is_done; check.finish()) {
    Node leaf = check.check_and_lock();
    if (mode == UNIQUE_CHECK_EXISTING) leaf.release();
    is_done = !leaf || try_insert(insertion, leaf);
  }
  return check.is_unique();
}

}  // namespace

bool insert(Relation index, Datum* values, bool* is_null, ItemPointer row, Relation heap,
            IndexUniqueCheck uniqueness, bool is_key_unchanged, IndexInfo* /*info*/) {
  const Entry entry = make_entry(type_of(index), values[0], is_null[0], *row);
  const Insertion insertion{index, heap, entry, is_key_unchanged};
  if (uniqueness != UNIQUE_CHECK_NO && (!entry.is_null() || index->rd_index->indnullsnotdistinct)) {
    return insert_unique(insertion, uniqueness);
  }
  if (uniqueness == UNIQUE_CHECK_EXISTING) return true;
  while (!try_insert(insertion, lock_node(index, {.target = entry, .lock = Lock::kExclusive}))) {
    CHECK_FOR_INTERRUPTS();
  }
  return true;
}

}  // namespace alix
