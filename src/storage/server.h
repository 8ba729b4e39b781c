// PostgreSQL's headers, and every difference between its versions.
//
// PostgreSQL raises errors by longjmp, so no object with a destructor may live across a call into
// it. Its headers redefine printf and its kin, so the standard headers that we use come first.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <functional>
#include <new>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

extern "C" {
#include "postgres.h"
// The rest needs postgres.h first.
#include "access/amapi.h"
#include "access/genam.h"
#include "access/nbtxlog.h"
#include "access/relscan.h"
#include "access/tableam.h"
#include "commands/vacuum.h"
#include "miscadmin.h"
#include "nodes/execnodes.h"
#include "optimizer/optimizer.h"
#include "pgstat.h"
#include "storage/buf_internals.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "storage/predicate.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"
}

// storage/wal.cpp writes generic WAL records in a layout that is no public interface.
#if PG_VERSION_NUM < 150000 || PG_VERSION_NUM >= 190000
#error "alix supports PostgreSQL 15 to 18"
#endif

// Outside our namespace, where the macro of 15 finds the server's Page and Block instead of ours.
inline char* buffer_bytes(Buffer buffer) { return BufferGetPage(buffer); }

namespace alix {

// Before 18, a unique index of any method but btree breaks every ON CONFLICT on its table.
inline constexpr bool kServerAllowsUnique = PG_VERSION_NUM >= 180000;

// Constructs a T in a memory context, which frees it without running a destructor.
template <typename T, typename... Arguments>
T* make_in(MemoryContext context, Arguments&&... arguments) {
  static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= MAXIMUM_ALIGNOF);
  void* memory = MemoryContextAlloc(context, sizeof(T));
  if constexpr (sizeof...(Arguments) == 0) {
    return new (memory) T;  // Without parentheses, so that large arrays are not cleared.
  } else {
    return new (memory) T(std::forward<Arguments>(arguments)...);
  }
}

template <typename T, typename... Arguments>
T* make(Arguments&&... arguments) {
  return make_in<T>(CurrentMemoryContext, std::forward<Arguments>(arguments)...);
}

#if PG_VERSION_NUM >= 160000
inline const RelFileLocator& file_of(Relation relation) { return relation->rd_locator; }
inline Oid file_number(Relation relation) { return relation->rd_locator.relNumber; }
#else
inline const RelFileNode& file_of(Relation relation) { return relation->rd_node; }
inline Oid file_number(Relation relation) { return relation->rd_node.relNode; }
#endif

// The buffer that held a block a moment ago, or InvalidBuffer. Unlike PrefetchBuffer(), this makes
// no system call for a block that is not there.
inline Buffer find_shared_buffer(Relation relation, BlockNumber block) {
  BufferTag tag;
#if PG_VERSION_NUM >= 160000
  InitBufferTag(&tag, &file_of(relation), MAIN_FORKNUM, block);
#else
  INIT_BUFFERTAG(tag, file_of(relation), MAIN_FORKNUM, block);
#endif
  const uint32 hash = BufTableHashCode(&tag);
  LWLock* partition = BufMappingPartitionLock(hash);
  // The lock's place is compiled in, and a minor release or a fork that adds a lock moves it.
  if (partition->tranche != LWTRANCHE_BUFFER_MAPPING) return InvalidBuffer;
  LWLockAcquire(partition, LW_SHARED);
  const int id = BufTableLookup(&tag, hash);
  LWLockRelease(partition);
  return id >= 0 ? id + 1 : InvalidBuffer;
}

// Pins a block if it is still in that buffer, and counts the hit wherever ReadBuffer() would.
inline bool pin_recent_buffer(Relation relation, BlockNumber block, Buffer buffer,
                              [[maybe_unused]] BufferAccessStrategy strategy) {
  if (!ReadRecentBuffer(file_of(relation), MAIN_FORKNUM, block, buffer)) return false;
  pgstat_count_buffer_read(relation);
  pgstat_count_buffer_hit(relation);
  if (VacuumCostActive) VacuumCostBalance += VacuumCostPageHit;
#if PG_VERSION_NUM >= 160000
  const bool is_local = BufferIsLocal(buffer);
  const IOObject object = is_local ? IOOBJECT_TEMP_RELATION : IOOBJECT_RELATION;
  const IOContext context = is_local ? IOCONTEXT_NORMAL : IOContextForStrategy(strategy);
#if PG_VERSION_NUM >= 180000
  pgstat_count_io_op(object, context, IOOP_HIT, 1, 0);
#else
  pgstat_count_io_op(object, context, IOOP_HIT);
#endif
#endif
  return true;
}

// Adds a zeroed block and returns it locked exclusively, before anyone else can lock it.
inline Buffer extend_relation(Relation relation, ForkNumber fork, BufferAccessStrategy strategy) {
#if PG_VERSION_NUM >= 160000
  BufferManagerRelation target{};
  target.rel = relation;
  return ExtendBufferedRel(target, fork, strategy, EB_LOCK_FIRST);
#else
  const bool is_shared = !RELATION_IS_LOCAL(relation);
  if (is_shared) LockRelationForExtension(relation, ExclusiveLock);
  const Buffer buffer = ReadBufferExtended(relation, fork, P_NEW, RBM_ZERO_AND_LOCK, strategy);
  if (is_shared) UnlockRelationForExtension(relation, ExclusiveLock);
  return buffer;
#endif
}

inline xl_btree_reuse_page conflict_record(Relation index, [[maybe_unused]] Relation heap,
                                           FullTransactionId horizon) {
  xl_btree_reuse_page record;
  memset(&record, 0, sizeof record);
#if PG_VERSION_NUM >= 160000
  record.locator = file_of(index);
  record.snapshotConflictHorizon = horizon;
  record.isCatalogRel = RelationIsAccessibleInLogicalDecoding(heap);
#else
  record.node = file_of(index);
  record.latestRemovedFullXid = horizon;
#endif
  return record;
}

inline void check_snapshot_age([[maybe_unused]] IndexScanDesc scan, [[maybe_unused]] Buffer leaf) {
#if PG_VERSION_NUM < 170000
  TestForOldSnapshot(scan->xs_snapshot, scan->indexRelation, buffer_bytes(leaf));
#endif
}

inline void pause_vacuum() {
#if PG_VERSION_NUM >= 180000
  vacuum_delay_point(false);
#else
  vacuum_delay_point();
#endif
}

inline void count_index_search(IndexScanDesc scan) {
  pgstat_count_index_scan(scan->indexRelation);
#if PG_VERSION_NUM >= 180000
  if (scan->instrument != nullptr) ++scan->instrument->nsearches;
#endif
}

inline void* parallel_scan_state(IndexScanDesc scan) {
#if PG_VERSION_NUM >= 180000
  return reinterpret_cast<char*>(scan->parallel_scan) + scan->parallel_scan->ps_offset_am;
#else
  return reinterpret_cast<char*>(scan->parallel_scan) + scan->parallel_scan->ps_offset;
#endif
}

inline int planned_build_workers([[maybe_unused]] Relation heap, [[maybe_unused]] Relation index,
                                 [[maybe_unused]] const IndexInfo* info) {
#if PG_VERSION_NUM >= 170000
  return info->ii_ParallelWorkers;
#else
  return plan_create_index_workers(RelationGetRelid(heap), RelationGetRelid(index));
#endif
}

// Sets the members of the access method's routine that not every version has.
inline void set_newer_members([[maybe_unused]] IndexAmRoutine* routine) {
#if PG_VERSION_NUM >= 170000
  routine->amcanbuildparallel = true;
#endif
#if PG_VERSION_NUM >= 180000
  routine->amconsistentequality = true;
  routine->amconsistentordering = true;
  // Our strategy numbers are btree's, which the comparison types repeat.
  routine->amtranslatestrategy = [](StrategyNumber strategy, Oid) {
    return strategy <= BTMaxStrategyNumber ? static_cast<CompareType>(strategy) : COMPARE_INVALID;
  };
  routine->amtranslatecmptype = [](CompareType type, Oid) -> StrategyNumber {
    return type <= COMPARE_GT ? static_cast<StrategyNumber>(type) : InvalidStrategy;
  };
#endif
}

}  // namespace alix
