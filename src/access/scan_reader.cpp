#include "access/scan_reader.h"

#include "storage/descent.h"
#include "storage/wal.h"

extern "C" {
#include "access/visibilitymap.h"
}

namespace alix {
namespace {

// Many scans want only a row or a few, so batches start small and grow.
constexpr uint32_t kFirstLimit = 64;
constexpr uint32_t kGrowth = 4;

// Keys closer together than this many to a leaf share cache lines anyway.
constexpr uint32_t kLookAhead = 32;

// Bounds how long a leaf stays locked for an array of keys that are not there.
constexpr uint32_t kMaxReads = 256;

constexpr BlockNumber kBlocksPerMapPage = (BLCKSZ - SizeOfPageHeaderData) * 8 / BITS_PER_HEAPBLOCK;

}  // namespace

void ScanReader::start(bool backward) {
  // A row's heap slot may be reused once VACUUM has passed its entry. An MVCC snapshot does not see
  // the new row, but a scan that skips the heap, or has another kind of snapshot, would be fooled.
  const bool is_mvcc = IsMVCCSnapshot(scan_->xs_snapshot);
  keeps_pin_ = scan_->xs_want_itup || !is_mvcc;
  has_doubts_ = scan_->xs_want_itup && is_mvcc && scan_->xactStartedInRecovery;
  backward_ = backward;
  limit_ = kFirstLimit;
  cursor_ = {backward ? ranges_.size() : -1, {}};
  batch_.size = 0;
}

void ScanReader::start_past(Entry entry, bool backward) {
  start(backward);
  cursor_.range = ranges_.find(entry);
  cursor_.rest = ranges_[cursor_.range];
  if (backward) {
    cursor_.rest.high = entry;
  } else {
    cursor_.rest.low = entry.next();
  }
}

// Moves on to the next range if the present one is used up.
inline bool ScanReader::has_more() {
  if (!cursor_.rest.empty()) return true;
  const int64_t next = cursor_.range + (backward_ ? -1 : 1);
  if (next < 0 || next >= ranges_.size()) return false;
  cursor_ = {next, ranges_[next]};
  return true;
}

// Replay takes no cleanup lock, so a pin holds nothing back there. But while the leaf is locked, an
// entry whose heap page is all-visible is not one that VACUUM is about to remove.
void ScanReader::note_doubts() {
  BlockNumber block = InvalidBlockNumber;
  bool is_all_visible = false;
  for (uint32_t i = 0; i < batch_.size; ++i) {
    if (heap_block(batch_.entries[i]) != block) {
      block = heap_block(batch_.entries[i]);
      Buffer& map_page = visibility_map_[block / kBlocksPerMapPage % visibility_map_.size()];
      is_all_visible = VM_ALL_VISIBLE(scan_->heapRelation, block, &map_page);
    }
    batch_.is_doubtful[i] = !is_all_visible;
  }
}

// An array's keys are known in advance, so their cache misses need not come one after another.
void ScanReader::look_ahead(const Leaf& leaf) const {
  const int64_t step = backward_ ? -1 : 1;
  int64_t next = cursor_.range + step;
  for (uint32_t count = 0; count < kLookAhead && next >= 0 && next < ranges_.size();
       ++count, next += step) {
    const Entry start = start_of(ranges_[next]);
    if (!leaf.page().header.fences.contains(start)) {
      expect_descent(scan_->indexRelation, start);
      return;
    }
    leaf.prefetch_key(start.key);
  }
}

inline void ScanReader::read_leaf() {
  Relation index = scan_->indexRelation;
  leaf_ = lock_node(index, {.target = target()}, std::exchange(leaf_, {}));
  check_snapshot_age(scan_, leaf_.buffer);
  if (IsolationIsSerializable()) PredicateLockPage(index, leaf_.block, scan_->xs_snapshot);

  const Leaf leaf(*leaf_.page);
  if (ranges_.size() > 1) look_ahead(leaf);
  const Filter filter = scan_->ignore_killed_tuples ? kUnmarked : kUnburied;
  const uint32_t enough = std::min(limit_, Batch::kEnough);
  uint32_t reads = 0;
  do {
    const ReadOptions options{backward_, filter, limit_};
    batch_.size += require_sound(
        leaf.read(cursor_.rest, options, batch_.entries.data() + batch_.size), index, leaf_.block);
    limit_ = std::min(limit_ * kGrowth, kMaxReadLimit);
  } while (batch_.size < enough && ++reads < kMaxReads && has_more() &&
           leaf_.header().fences.contains(target()));

  batch_.block = leaf_.block;
  batch_.revision = leaf_.header().revision;
  if (has_doubts_) note_doubts();
  leaf_.unlock();
  if (!keeps_pin_) leaf_.unpin();
}

// Reads a batch from where the shared cursor stands, and keeps it if nobody else has moved the
// cursor meanwhile. Reading is quick beside using a batch, so few are lost and nobody waits.
bool ScanReader::claim_shared_batch() {
  auto* shared = static_cast<SharedCursor*>(parallel_scan_state(scan_));
  SpinLockAcquire(&shared->mutex);
  const uint64_t batches = shared->batches;
  const Cursor cursor = shared->cursor;
  SpinLockRelease(&shared->mutex);
  if (batches > 0) cursor_ = cursor;
  if (!has_more()) return false;
  read_leaf();

  SpinLockAcquire(&shared->mutex);
  if (shared->batches == batches) {
    ++shared->batches;
    shared->cursor = cursor_;
  } else {
    batch_.size = 0;
  }
  SpinLockRelease(&shared->mutex);
  return true;
}

bool ScanReader::next_batch() {
  for (batch_.size = 0; batch_.size == 0;) {
    if (scan_->parallel_scan != nullptr) {
      if (!claim_shared_batch()) break;
    } else {
      if (!has_more()) break;
      read_leaf();
    }
    CHECK_FOR_INTERRUPTS();
  }
  if (batch_.size == 0) leaf_.unpin();
  return batch_.size > 0;
}

// Without a pin, the entries may have been removed and their TIDs have come back with the same
// keys. Any removal changes the revision.
void ScanReader::hint_dead(std::span<const Entry> entries) {
  Relation index = scan_->indexRelation;
  Node leaf = read_node(index, batch_.block, Lock::kExclusive);
  if (keeps_pin_ || leaf.header().revision == batch_.revision) {
    mark_leaf(index, leaf, entries, kDeadHint);
  }
  leaf.release();
}

void ScanReader::rest() {
  leaf_.unpin();
  for (Buffer& map_page : visibility_map_) {
    if (map_page != InvalidBuffer) ReleaseBuffer(std::exchange(map_page, InvalidBuffer));
  }
}

}  // namespace alix
