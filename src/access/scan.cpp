#include "access/scan.h"

#include "access/row_prefetch.h"
#include "access/scan_reader.h"

extern "C" {
#include "access/itup.h"
#include "catalog/pg_index.h"
#include "executor/tuptable.h"
#include "nodes/tidbitmap.h"
}

namespace alix {
namespace {

// An index tuple of one fixed-width attribute, or of one NULL.
struct OneColumnTuple {
  IndexTupleData header;
  alignas(8) Datum value_or_null_bitmap;
};

class Scan {
 public:
  explicit Scan(IndexScanDesc scan)
      : scan_(scan),
        is_descending_((scan->indexRelation->rd_indoption[0] & INDOPTION_DESC) != 0),
        context_(CurrentMemoryContext),
        reader_(scan) {}

  void restart(const ScanKeyData* keys) {
    leave_batch();
    direction_ = NoMovementScanDirection;
    mark_.reset();
    reader_.ranges().set({keys, static_cast<size_t>(scan_->numberOfKeys)});
    scan_->xs_recheck = reader_.ranges().is_lossy();
  }

  bool next(ScanDirection direction) {
    if (direction == direction_ && next_ < plain_end_ && !scan_->kill_prior_tuple) [[likely]] {
      return emit(reader_.batch().entries[next_++]);
    }
    return next_slowly(direction);
  }

  int64 fill(TIDBitmap* bitmap) {
    count_index_search(scan_);
    reader_.start(false);
    reader_.expect_many();
    std::array<ItemPointerData, Batch::kCapacity> rows;
    int64 count = 0;
    for (const Batch& batch = reader_.batch(); reader_.next_batch(); count += batch.size) {
      for (uint32_t i = 0; i < batch.size; ++i) rows[i] = checked_pointer(batch.entries[i]);
      tbm_add_tuples(bitmap, rows.data(), static_cast<int>(batch.size), scan_->xs_recheck);
    }
    return count;
  }

  void mark() {
    mark_.reset();
    if (direction_ != NoMovementScanDirection) mark_ = {current(), direction_, batches_, next_};
  }

  void restore() {
    if (mark_ && mark_->batches == batches_) {
      next_ = mark_->next;
      return;
    }
    leave_batch();
    direction_ = mark_ ? mark_->direction : NoMovementScanDirection;
    if (!mark_) return;
    before_batch_ = mark_->entry;
    reader_.start_past(before_batch_, is_backward(direction_));
  }

  void end() {
    leave_batch();
    reader_.rest();
    reader_.ranges().release();
    if (heap_slot_ == nullptr) return;
    ExecDropSingleTupleTableSlot(heap_slot_);
    table_index_fetch_end(heap_fetch_);
  }

 private:
  struct Mark {
    Entry entry;
    ScanDirection direction;
    uint64_t batches;
    uint32_t next;
  };

  bool is_backward(ScanDirection direction) const {
    return ScanDirectionIsBackward(direction) != is_descending_;
  }

  Entry current() const { return next_ > 0 ? reader_.batch().entries[next_ - 1] : before_batch_; }

  ItemPointerData checked_pointer(Entry entry) const {
    require_heap_block(scan_->indexRelation, reader_.batch().block, entry);
    return pointer_of(entry);
  }

  bool emit(Entry entry) {
    scan_->xs_heaptid = checked_pointer(entry);
    if (scan_->xs_want_itup) {
      // Little-endian, so a narrower value is at the start of its Datum.
      const bool is_null = entry.is_null();
      tuple_.header.t_info = sizeof tuple_ | (is_null ? INDEX_NULL_MASK : 0);
      tuple_.value_or_null_bitmap =
          is_null ? 0 : datum_from_key(reader_.ranges().type(), entry.key);
      scan_->xs_itup = &tuple_.header;
    }
    return true;
  }

  [[gnu::noinline]] bool next_slowly(ScanDirection direction) {
    if (direction_ == NoMovementScanDirection) {
      count_index_search(scan_);
      reader_.start(is_backward(direction));
      if (!prefetcher_ && RowPrefetcher::helps(*scan_)) prefetcher_.emplace(scan_->heapRelation);
      lead_ = 1;
    } else {
      if (scan_->kill_prior_tuple && next_ > 0) {
        is_dead_[next_ - 1] = true;
        has_dead_ = true;
      }
      if (direction != direction_) {
        const Entry last = current();
        leave_batch();
        reader_.start_past(last, is_backward(direction));
      }
    }
    direction_ = direction;

    const Batch& batch = reader_.batch();
    for (;;) {
      if (next_ == batch.size) {
        leave_batch();
        if (!reader_.next_batch()) break;
        if (!reader_.has_doubts() && !prefetcher_) plain_end_ = batch.size;
      }
      if (prefetcher_ && next_ >= plain_end_) prefetch_rows();
      const uint32_t at = next_++;
      if (!reader_.has_doubts() || !batch.is_doubtful[at] || is_visible(batch.entries[at])) {
        return emit(batch.entries[at]);
      }
    }
    // Like btree: a scan that has run off an end starts again from whichever end it is asked to.
    direction_ = NoMovementScanDirection;
    return false;
  }

  // Many scans want only a row or a few, so the lead starts small and grows.
  void prefetch_rows() {
    constexpr uint32_t kMaxLead = 16;
    Assert(!reader_.has_doubts());  // Entries below plain_end_ are returned unchecked.
    const Batch& batch = reader_.batch();
    plain_end_ = std::min(next_ + lead_, batch.size);
    prefetcher_->prefetch_rows({&batch.entries[next_], plain_end_ - next_});
    lead_ = std::min(2 * lead_, kMaxLead);
  }

  bool is_visible(Entry entry) {
    if (heap_slot_ == nullptr) {
      MemoryContext caller = MemoryContextSwitchTo(context_);
      heap_fetch_ = table_index_fetch_begin(scan_->heapRelation);
      heap_slot_ = table_slot_create(scan_->heapRelation, nullptr);
      MemoryContextSwitchTo(caller);
    }
    ItemPointerData row = checked_pointer(entry);
    bool has_more = false;
    return table_index_fetch_tuple(heap_fetch_, &row, scan_->xs_snapshot, heap_slot_, &has_more,
                                   nullptr);
  }

  void leave_batch() {
    if (has_dead_) [[unlikely]]
      hint_dead();
    next_ = plain_end_ = 0;
    ++batches_;
  }

  [[gnu::noinline]] void hint_dead() {
    const Batch& batch = reader_.batch();
    std::array<Entry, Batch::kCapacity> dead;
    size_t count = 0;
    for (uint32_t i = 0; i < batch.size; ++i) {
      if (is_dead_[i]) dead[count++] = batch.entries[i];
    }
    const std::span entries(dead.data(), count);
    if (reader_.is_backward()) std::ranges::reverse(entries);
    // NULLs that come first in the scan come last in the leaf.
    std::rotate(entries.begin(), std::ranges::find_if_not(entries, &Entry::is_null), entries.end());
    is_dead_.reset();
    has_dead_ = false;
    reader_.hint_dead(entries);
  }

  IndexScanDesc scan_;
  ScanDirection direction_ = NoMovementScanDirection;  // None while the scan is at no entry.
  uint32_t next_ = 0;
  uint32_t plain_end_ = 0;  // The batch's entries up to here need no check and no prefetch.
  uint32_t lead_ = 1;
  bool is_descending_;
  bool has_dead_ = false;
  uint64_t batches_ = 0;
  OneColumnTuple tuple_{};
  Entry before_batch_{};  // The current entry after restore(), until a batch is read.
  std::optional<Mark> mark_;
  std::optional<RowPrefetcher> prefetcher_;
  MemoryContext context_;
  IndexFetchTableData* heap_fetch_ = nullptr;
  TupleTableSlot* heap_slot_ = nullptr;
  std::bitset<Batch::kCapacity> is_dead_;
  ScanReader reader_;
};

Scan& state_of(IndexScanDesc scan) { return *static_cast<Scan*>(scan->opaque); }

IndexScanDesc begin_scan(Relation index, int keys, int orderings) {
  IndexScanDesc scan = RelationGetIndexScan(index, keys, orderings);
  scan->opaque = make<Scan>(scan);
  scan->xs_itupdesc = RelationGetDescr(index);
  return scan;
}

void rescan(IndexScanDesc scan, ScanKey keys, int /*key_count*/, ScanKey /*orderings*/,
            int /*ordering_count*/) {
  state_of(scan).restart(keys != nullptr ? keys : scan->keyData);
  if (keys != nullptr && keys != scan->keyData)
    std::copy_n(keys, scan->numberOfKeys, scan->keyData);
}

void end_scan(IndexScanDesc scan) {
  state_of(scan).end();
  pfree(scan->opaque);
}

void reset_shared(void* memory) {
  auto* shared = new (memory) SharedCursor{};
  SpinLockInit(&shared->mutex);
}

}  // namespace

void set_scan_callbacks(IndexAmRoutine* routine) {
  routine->ambeginscan = begin_scan;
  routine->amrescan = rescan;
  routine->amendscan = end_scan;
  routine->amgettuple = [](IndexScanDesc scan, ScanDirection direction) {
    return state_of(scan).next(direction);
  };
  routine->amgetbitmap = [](IndexScanDesc scan, TIDBitmap* bitmap) {
    return state_of(scan).fill(bitmap);
  };
  routine->ammarkpos = [](IndexScanDesc scan) { state_of(scan).mark(); };
  routine->amrestrpos = [](IndexScanDesc scan) { state_of(scan).restore(); };
  routine->amestimateparallelscan = [](auto...) -> Size { return sizeof(SharedCursor); };
  routine->aminitparallelscan = reset_shared;
  routine->amparallelrescan = [](IndexScanDesc scan) { reset_shared(parallel_scan_state(scan)); };
}

}  // namespace alix
