#include "access/prune.h"

#include "access/types.h"
#include "storage/wal.h"

namespace alix {
namespace {

// Bounds the heap blocks that one look for old versions reads.
constexpr uint32_t kMaxSuspects = 512;

// Suspects are visited only if enough of a few samples are dead.
constexpr uint32_t kSamples = 8;
constexpr uint32_t kEnoughDead = 2;

// Sorted entries for the table to confirm as dead. At least one is known to be.
class Suspects {
 public:
  uint32_t size() const { return size_; }
  bool full() const { return size_ == kMaxSuspects; }
  Entry operator[](uint32_t index) const { return entries_[index]; }
  void set_dead(uint32_t index) { status_[index].knowndeletable = true; }

  void add(Entry entry) {
    entries_[size_] = entry;
    rows_[size_] = {pointer_of(entry), static_cast<int16>(size_)};
    status_[size_] = {static_cast<OffsetNumber>(size_ + 1), false, false, 0};
    ++size_;
  }

  // Tombstones the dead ones, and empties the list. The table also says which snapshots on a
  // standby could still see them.
  void prune(Relation index, Relation heap, const Node& leaf) {
    TM_IndexDeleteOp request{index,        leaf.block,    false, 0, static_cast<int>(size_),
                             rows_.data(), status_.data()};
    log_conflict_horizon(index, heap, table_index_delete_tuples(heap, &request));
    std::bitset<kMaxSuspects> is_dead;
    for (const TM_IndexDelete& row : std::span(rows_.data(), request.ndeltids)) {
      is_dead[row.id] = status_[row.id].knowndeletable;
    }
    uint32_t dead = 0;
    for (uint32_t i = 0; i < size_; ++i) {
      if (is_dead[i]) entries_[dead++] = entries_[i];
    }
    mark_leaf(index, leaf, {entries_.data(), dead}, kTombstone);
    size_ = 0;
  }

 private:
  uint32_t size_ = 0;
  std::array<Entry, kMaxSuspects> entries_;
  std::array<TM_IndexDelete, kMaxSuspects> rows_;
  std::array<TM_IndexStatus, kMaxSuspects> status_;
};

std::span<const Entry> read_entries(Relation index, const Node& leaf, Filter filter) {
  Leaf::AllEntries& scratch = leaf_scratch();
  const std::span entries(
      scratch.data(), require_sound(Leaf(*leaf.page).read_all(filter, scratch), index, leaf.block));
  for (const Entry& entry : entries) require_heap_block(index, leaf.block, entry);
  return entries;
}

}  // namespace

void prune_hinted(Relation index, Relation heap, const Node& leaf) {
  if (Leaf(*leaf.page).count_marked(kDeadHint) == 0) return;
  Suspects suspects;
  for (const Entry& entry : read_entries(index, leaf, kOnlyHinted)) {
    suspects.add(entry);
    suspects.set_dead(suspects.size() - 1);
    if (suspects.full()) suspects.prune(index, heap, leaf);
  }
  if (suspects.size() > 0) suspects.prune(index, heap, leaf);
}

// The table's own bottom-up mode visits six heap blocks, which on uncorrelated keys frees six
// entries: too few to pay for repacking a leaf.
bool prune_old_versions(Relation index, Relation heap, const Node& leaf, Entry arriving) {
  const std::span<const Entry> entries = read_entries(index, leaf, kUnburied);
  const auto has_twin = [&](size_t at) {
    return (at > 0 && entries[at - 1].key == entries[at].key) ||
           (at + 1 < entries.size() && entries[at + 1].key == entries[at].key);
  };
  size_t first = std::lower_bound(entries.begin(), entries.end(), arriving) - entries.begin();
  size_t last = first;
  for (uint32_t count = 0; count + 2 <= kMaxSuspects && last - first < entries.size();) {
    if (first > 0) count += has_twin(--first) ? 1 : 0;
    if (last < entries.size()) count += has_twin(last++) ? 1 : 0;
  }
  Suspects suspects;
  for (size_t at = first; at < last; ++at) {
    if (has_twin(at)) suspects.add(entries[at]);
  }

  SnapshotData not_dead{};
  InitNonVacuumableSnapshot(not_dead, GlobalVisTestFor(heap));
  const uint32_t samples = std::min(kSamples, suspects.size());
  uint32_t dead = 0;
  for (uint32_t sample = 0; sample < samples && dead < kEnoughDead; ++sample) {
    // The odd stride keeps the samples from all being the same version of their rows.
    const uint32_t at = sample * ((suspects.size() / samples - 1) | 1) % suspects.size();
    ItemPointerData row = pointer_of(suspects[at]);
    bool is_dead = false;
    if (!table_index_fetch_tuple_check(heap, &row, &not_dead, &is_dead) && is_dead) {
      suspects.set_dead(at);
      ++dead;
    }
  }
  if (dead < kEnoughDead) return false;
  suspects.prune(index, heap, leaf);
  return true;
}

}  // namespace alix
