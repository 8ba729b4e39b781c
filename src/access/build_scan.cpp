#include "access/build_scan.h"

extern "C" {
#include "access/heapam.h"
#include "access/parallel.h"
#include "commands/progress.h"
#include "storage/procarray.h"
}

namespace alix {
namespace {

// Processes claim this many blocks at a time, which keeps their reads sequential.
constexpr BlockNumber kRangeBlocks = 512;

// After a page that needs the server's full treatment, its neighbours probably do too.
constexpr BlockNumber kUnsettledBlocks = 32;

class TableScan {
 public:
  TableScan(const BuildTarget& target, Spool& spool)
      : target_(target),
        spool_(spool),
        type_(type_of(target.index)),
        is_unique_(target.info->ii_Unique) {}

  double rows() const { return rows_; }

  void scan_whole(ParallelTableScanDesc parallel) {
    TableScanDesc scan =
        parallel != nullptr ? table_beginscan_parallel(target_.heap, parallel) : nullptr;
    rows_ = table_index_build_scan(target_.heap, target_.index, target_.info, parallel != nullptr,
                                   !IsParallelWorker(), add_row, this, scan);
  }

  void scan_ranges(SharedScan& shared) {
    const IndexInfo& info = *target_.info;
    const bool is_plain = info.ii_IndexAttrNumbers[0] > 0 && info.ii_Predicate == NIL;
    strategy_ = shared.blocks > static_cast<BlockNumber>(NBuffers / 4)
                    ? GetAccessStrategy(BAS_BULKREAD)
                    : nullptr;
    horizon_ = GetOldestNonRemovableTransactionId(target_.heap);
    if (!IsParallelWorker())
      pgstat_progress_update_param(PROGRESS_SCAN_BLOCKS_TOTAL, shared.blocks);

    for (uint64_t block = 0;
         (block = pg_atomic_fetch_add_u64(&shared.next_block, kRangeBlocks)) < shared.blocks;) {
      const uint64_t end = std::min<uint64_t>(block + kRangeBlocks, shared.blocks);
      while (block < end) {
        CHECK_FOR_INTERRUPTS();
        if (is_plain && add_settled_page(block)) {
          ++block;
          continue;
        }
        const BlockNumber count =
            std::min<uint64_t>(end - block, is_plain ? kUnsettledBlocks : kRangeBlocks);
        rows_ += table_index_build_range_scan(target_.heap, target_.index, target_.info, false,
                                              false, false, block, count, add_row, this, nullptr);
        block += count;
      }
      if (!IsParallelWorker())
        pgstat_progress_update_param(PROGRESS_SCAN_BLOCKS_DONE, static_cast<int64>(end));
    }
    if (!IsParallelWorker()) pgstat_progress_update_param(PROGRESS_SCAN_BLOCKS_DONE, shared.blocks);
  }

 private:
  void add(Entry entry, bool is_alive) {
    if (is_unique_) entry.tid = entry.tid << 1 | (is_alive ? 0 : kDeadRowBit);
    spool_.add(entry);
  }

  static void add_row(Relation /*index*/, ItemPointer row, Datum* values, bool* is_null,
                      bool is_alive, void* state) {
    auto& self = *static_cast<TableScan*>(state);
    self.add(make_entry(self.type_, values[0], is_null[0], *row), is_alive);
  }

  bool is_plainly_live(HeapTuple tuple, Buffer buffer) const {
    constexpr uint16 kKnownLive = HEAP_XMIN_COMMITTED | HEAP_XMAX_INVALID;
    return !HeapTupleIsHeapOnly(tuple) &&
           ((tuple->t_data->t_infomask & kKnownLive) == kKnownLive ||
            HeapTupleSatisfiesVacuum(tuple, horizon_, buffer) == HEAPTUPLE_LIVE);
  }

  // Most pages hold only live rows that are in no HOT chain. The server would index each under its
  // own TID too, but spends several times as long on a row. Adds nothing from any other page.
  bool add_settled_page(BlockNumber block) {
    const Buffer buffer =
        ReadBufferExtended(target_.heap, MAIN_FORKNUM, block, RBM_NORMAL, strategy_);
    LockBuffer(buffer, BUFFER_LOCK_SHARE);
    char* page = buffer_bytes(buffer);
    for (uint32_t line = 0; line < BLCKSZ; line += 64) prefetch(page, line);
    const OffsetNumber last = PageGetMaxOffsetNumber(page);
    const AttrNumber column = target_.info->ii_IndexAttrNumbers[0];
    TupleDesc layout = RelationGetDescr(target_.heap);
    std::array<Entry, MaxHeapTuplesPerPage> entries;
    size_t count = 0;
    bool is_settled = last <= entries.size();
    HeapTupleData tuple{};
    tuple.t_tableOid = RelationGetRelid(target_.heap);
    for (OffsetNumber offset = FirstOffsetNumber; is_settled && offset <= last; ++offset) {
      ItemId item = PageGetItemId(page, offset);
      if (!ItemIdIsNormal(item)) continue;
      tuple.t_data = reinterpret_cast<HeapTupleHeader>(PageGetItem(page, item));
      tuple.t_len = ItemIdGetLength(item);
      ItemPointerSet(&tuple.t_self, block, offset);
      is_settled = is_plainly_live(&tuple, buffer);
      if (!is_settled) break;
      bool is_null = false;
      const Datum value = heap_getattr(&tuple, column, layout, &is_null);
      entries[count++] = make_entry(type_, value, is_null, tuple.t_self);
    }
    UnlockReleaseBuffer(buffer);
    if (!is_settled) return false;
    for (const Entry& entry : std::span(entries.data(), count)) add(entry, true);
    rows_ += static_cast<double>(count);
    return true;
  }

  const BuildTarget& target_;
  Spool& spool_;
  Type type_;
  bool is_unique_;
  BufferAccessStrategy strategy_ = nullptr;
  TransactionId horizon_ = InvalidTransactionId;
  double rows_ = 0;
};

// A concurrent build must see the whole table through one snapshot.
bool scans_by_ranges(const BuildTarget& target) {
  return !target.info->ii_Concurrent && target.heap->rd_tableam == GetHeapamTableAmRoutine();
}

}  // namespace

ScanResult scan_table(const BuildTarget& target, SharedScan& shared,
                      ParallelTableScanDesc parallel) {
  auto* spool = make<Spool>(shared.budget_bytes, size_t{shared.blocks} * MaxHeapTuplesPerPage);
  TableScan scan(target, *spool);
  if (scans_by_ranges(target)) {
    scan.scan_ranges(shared);
  } else {
    scan.scan_whole(parallel);
  }
  return {{scan.rows(), spool->size(), target.info->ii_BrokenHotChain}, spool};
}

}  // namespace alix
