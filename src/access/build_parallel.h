// The workers of a build. Each scans and sorts a share of the table, then streams its entries to
// the leader, who merges them with its own.
#pragma once

#include "access/build_scan.h"

extern "C" {
#include "access/parallel.h"
}

namespace alix {

// With no workers, planned or to be had, this is a serial build.
class BuildWorkers {
 public:
  explicit BuildWorkers(const BuildTarget& target);

  // Does the leader's share of the scan.
  ScanResult scan();

  // Waits until the workers have sorted their shares. Adds their totals, and returns a List of
  // their Streams.
  List* collect(ScanTotals& totals);

  // After the streams have been read to their ends.
  void finish();

 private:
  void launch(int workers);

  const BuildTarget& target_;
  SharedScan private_scan_{};
  SharedScan* scan_ = &private_scan_;
  ParallelTableScanDesc table_scan_ = nullptr;
  ParallelContext* context_ = nullptr;
  Snapshot snapshot_ = SnapshotAny;
  List* queues_ = NIL;
};

}  // namespace alix

extern "C" void alix_build_worker(dsm_segment* segment, shm_toc* contents);
