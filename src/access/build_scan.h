// One process's share of a build's pass over the table.
#pragma once

#include "access/build_spool.h"
#include "access/types.h"

namespace alix {

struct BuildTarget {
  Relation heap;
  Relation index;
  IndexInfo* info;
};

// What the processes of a build share. In a serial build it is in private memory.
struct SharedScan {
  pg_atomic_uint64 next_block;
  BlockNumber blocks;
  size_t budget_bytes;  // For each process.
  // Whether blocks are claimed from next_block, or through the table's own scan. The leader
  // decides, since a worker sees the index's predicate simplified.
  bool by_ranges;

  void set_up(const BuildTarget& target, int processes);
};

struct ScanTotals {
  double heap_rows;
  uint64_t entries;
  bool has_broken_hot_chain;
};

// A unique index's entries are sorted with this below their TIDs, since dead rows may share a key.
inline constexpr Tid kDeadRowBit = 1;

struct ScanResult {
  ScanTotals totals;
  Spool* spool;
};

// `parallel` is null in a serial build.
ScanResult scan_table(const BuildTarget& target, SharedScan& shared,
                      ParallelTableScanDesc parallel);

}  // namespace alix
