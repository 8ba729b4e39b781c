#include "access/build_scan.h"

extern "C" {
#include "access/heapam.h"
#include "access/parallel.h"
#include "commands/progress.h"
#include "storage/procarray.h"
}

namespace alix {
namespace {

// Processes claim ranges of at least this many blocks, which keeps their reads sequential.
constexpr BlockNumber kMinRangeBlocks = 512;
constexpr BlockNumber kMaxRanges = 64;

// After a page that needs the server's full treatment, its neighbours probably do too. Each call
// on the server counts as a scan and has a buffer ring of its own, so the stretches keep doubling.
constexpr BlockNumber kFirstStretch = 32;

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
    if (shared.blocks > static_cast<BlockNumber>(NBuffers / 4))
      strategy_ = GetAccessStrategy(BAS_BULKREAD);
    horizon_ = GetOldestNonRemovableTransactionId(target_.heap);
    pgstat_count_heap_scan(target_.heap);
    report(PROGRESS_SCAN_BLOCKS_TOTAL, shared.blocks);

    const BlockNumber range = std::max(kMinRangeBlocks, shared.blocks / kMaxRanges);
    BlockNumber stretch = kFirstStretch;
    for (uint64_t block = 0;
         (block = pg_atomic_fetch_add_u64(&shared.next_block, range)) < shared.blocks;) {
      for (const uint64_t end = std::min<uint64_t>(block + range, shared.blocks); block < end;) {
        CHECK_FOR_INTERRUPTS();
        report(PROGRESS_SCAN_BLOCKS_DONE, block);
        if (add_settled_page(block)) {
          ++block;
          continue;
        }
        const BlockNumber count = std::min<uint64_t>(end - block, stretch);
        rows_ += table_index_build_range_scan(target_.heap, target_.index, target_.info, false,
                                              false, false, block, count, add_row, this, nullptr);
        block += count;
        stretch = std::min(2 * stretch, range);
      }
    }
    report(PROGRESS_SCAN_BLOCKS_DONE, shared.blocks);
  }

 private:
  static void report(int parameter, uint64_t blocks) {
    if (!IsParallelWorker()) pgstat_progress_update_param(parameter, static_cast<int64>(blocks));
  }

  void add(Entry entry, bool is_alive) {
    if (is_unique_) entry.tid = entry.tid << 1 | (is_alive ? 0 : kDeadRowBit);
    spool_.add(entry);
  }

  static void add_row(Relation /*index*/, ItemPointer row, Datum* values, bool* is_null,
                      bool is_alive, void* state) {
    auto& self = *static_cast<TableScan*>(state);
    self.add(make_entry(self.type_, values[0], is_null[0], *row), is_alive);
  }

  HTSV_Result state_of(HeapTuple tuple, Buffer buffer) const {
    constexpr uint16 kKnownLive = HEAP_XMIN_COMMITTED | HEAP_XMAX_INVALID;
    return (tuple->t_data->t_infomask & kKnownLive) == kKnownLive
               ? HEAPTUPLE_LIVE
               : HeapTupleSatisfiesVacuum(tuple, horizon_, buffer);
  }

  // On most pages every row is live or dead to all. The server would index the live ones just so,
  // but spends several times as long on a row. Adds nothing from any other page.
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
    std::array<OffsetNumber, MaxHeapTuplesPerPage> roots;
    bool has_roots = false;
    bool is_settled = last <= entries.size();
    HeapTupleData tuple{};
    tuple.t_tableOid = RelationGetRelid(target_.heap);
    for (OffsetNumber offset = FirstOffsetNumber; is_settled && offset <= last; ++offset) {
      ItemId item = PageGetItemId(page, offset);
      if (!ItemIdIsNormal(item)) continue;
      tuple.t_data = reinterpret_cast<HeapTupleHeader>(PageGetItem(page, item));
      tuple.t_len = ItemIdGetLength(item);
      ItemPointerSet(&tuple.t_self, block, offset);
      const HTSV_Result state = state_of(&tuple, buffer);
      if (state == HEAPTUPLE_DEAD) continue;
      if (HeapTupleIsHeapOnly(&tuple)) {
        // It is found by way of its HOT chain's first item.
        if (!std::exchange(has_roots, true)) heap_get_root_tuples(page, roots.data());
        tuple.t_self.ip_posid = roots[offset - 1];
      }
      is_settled = state == HEAPTUPLE_LIVE && tuple.t_self.ip_posid != InvalidOffsetNumber;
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

// Only plain columns of a heap are read directly, and not by a concurrent build, which must see the
// whole table through one snapshot.
bool scans_by_ranges(const BuildTarget& target) {
  const IndexInfo& info = *target.info;
  return info.ii_IndexAttrNumbers[0] > 0 && info.ii_Predicate == NIL && !info.ii_Concurrent &&
         target.heap->rd_tableam == GetHeapamTableAmRoutine();
}

}  // namespace

void SharedScan::set_up(const BuildTarget& target, int processes) {
  pg_atomic_init_u64(&next_block, 0);
  blocks = RelationGetNumberOfBlocks(target.heap);
  budget_bytes = size_t{1024} * maintenance_work_mem / processes;
  by_ranges = scans_by_ranges(target);
}

ScanResult scan_table(const BuildTarget& target, SharedScan& shared,
                      ParallelTableScanDesc parallel) {
  auto* spool = make<Spool>(shared.budget_bytes, size_t{shared.blocks} * MaxHeapTuplesPerPage);
  TableScan scan(target, *spool);
  if (shared.by_ranges) {
    scan.scan_ranges(shared);
  } else {
    scan.scan_whole(parallel);
  }
  return {{scan.rows(), spool->size(), target.info->ii_BrokenHotChain}, spool};
}

}  // namespace alix
