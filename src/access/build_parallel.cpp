#include "access/build_parallel.h"

extern "C" {
#include "access/table.h"
#include "access/xact.h"
#include "catalog/index.h"
#include "storage/proc.h"
#include "storage/shm_mq.h"
#include "tcop/tcopprot.h"
}

namespace alix {
namespace {

enum : uint64_t { kBuildKey = 1, kTableScanKey, kQueuesKey, kQueryKey };

constexpr size_t kQueueBytes = size_t{1} << 20;

// The leader's queues and merge buffers grow with the workers, and must stay within bounds.
constexpr int kMaxWorkers = 12;

struct SharedBuild {
  Oid heap;
  Oid index;
  bool is_concurrent;
  bool is_unique;  // Not so for a unique index when CLUSTER or VACUUM FULL rebuilds it.
  SharedScan scan;
};

void* queue_memory(shm_toc* contents, int worker) {
  return static_cast<char*>(shm_toc_lookup(contents, kQueuesKey, false)) + worker * kQueueBytes;
}

// A worker sends its ScanTotals, and then exactly the entries that those promise.
class QueueStream final : public Stream {
 public:
  explicit QueueStream(shm_mq_handle* queue) : queue_(queue) {}

  ScanTotals receive_totals() {
    const auto totals = load<ScanTotals>(receive().data());
    left_ = totals.entries;
    return totals;
  }

  std::span<const Entry> next() override {
    if (left_ == 0) return {};
    const std::span<const std::byte> message = receive();
    left_ -= message.size() / sizeof(Entry);
    return {reinterpret_cast<const Entry*>(message.data()), message.size() / sizeof(Entry)};
  }

 private:
  std::span<const std::byte> receive() {
    Size size = 0;
    void* data = nullptr;
    if (shm_mq_receive(queue_, &size, &data, false) != SHM_MQ_SUCCESS) {
      // A worker reports its error before it leaves its queue, so this raises that if there is one.
      CHECK_FOR_INTERRUPTS();
      ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                      errmsg("lost connection to parallel worker")));
    }
    return {static_cast<const std::byte*>(data), size};
  }

  shm_mq_handle* queue_;
  uint64_t left_ = 0;
};

template <typename T>
void send(shm_mq_handle* queue, std::span<const T> items) {
  if (shm_mq_send(queue, items.size_bytes(), items.data(), false, true) != SHM_MQ_SUCCESS) {
    ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
                    errmsg("lost connection to parallel leader")));
  }
}

void work(dsm_segment* segment, shm_toc* contents) {
  debug_query_string = static_cast<const char*>(shm_toc_lookup(contents, kQueryKey, false));
  pgstat_report_activity(STATE_RUNNING, debug_query_string);
  auto* memory = static_cast<shm_mq*>(queue_memory(contents, ParallelWorkerNumber));
  shm_mq_set_sender(memory, MyProc);
  shm_mq_handle* queue = shm_mq_attach(memory, segment, nullptr);

  // The same locks as the leader's, whose group we are in.
  auto& shared = *static_cast<SharedBuild*>(shm_toc_lookup(contents, kBuildKey, false));
  const LOCKMODE heap_lock = shared.is_concurrent ? ShareUpdateExclusiveLock : ShareLock;
  const LOCKMODE index_lock = shared.is_concurrent ? RowExclusiveLock : AccessExclusiveLock;
  BuildTarget target{table_open(shared.heap, heap_lock), index_open(shared.index, index_lock),
                     nullptr};
  target.info = BuildIndexInfo(target.index);
  target.info->ii_Concurrent = shared.is_concurrent;
  target.info->ii_Unique = shared.is_unique;

  const ScanResult result = scan_table(
      target, shared.scan,
      static_cast<ParallelTableScanDesc>(shm_toc_lookup(contents, kTableScanKey, false)));
  MergedStream sorted(result.spool->finish());
  send(queue, std::span(&result.totals, 1));
  for (std::span<const Entry> window; !(window = sorted.next()).empty();) send(queue, window);
  result.spool->close();
  index_close(target.index, index_lock);
  table_close(target.heap, heap_lock);
}

}  // namespace

BuildWorkers::BuildWorkers(const BuildTarget& target) : target_(target) {
  private_scan_.set_up(target, 1);
  // Planning may run users' functions, which a truncation at commit has no snapshot for.
  if (private_scan_.blocks == 0) return;
  const int workers =
      std::min(planned_build_workers(target.heap, target.index, target.info), kMaxWorkers);
  if (workers > 0) launch(workers);
}

void BuildWorkers::launch(int workers) {
  EnterParallelMode();
  context_ = CreateParallelContext("$libdir/alix", "alix_build_worker", workers);
  if (target_.info->ii_Concurrent) snapshot_ = RegisterSnapshot(GetTransactionSnapshot());
  const char* query = debug_query_string != nullptr ? debug_query_string : "";
  const std::array<std::pair<uint64_t, size_t>, 4> parts{{
      {kBuildKey, sizeof(SharedBuild)},
      {kTableScanKey, table_parallelscan_estimate(target_.heap, snapshot_)},
      {kQueuesKey, workers * kQueueBytes},
      {kQueryKey, strlen(query) + 1},
  }};
  for (const auto& [key, bytes] : parts) shm_toc_estimate_chunk(&context_->estimator, bytes);
  shm_toc_estimate_keys(&context_->estimator, parts.size());
  InitializeParallelDSM(context_);
  if (context_->seg == nullptr) return;

  shm_toc* contents = context_->toc;
  for (const auto& [key, bytes] : parts)
    shm_toc_insert(contents, key, shm_toc_allocate(contents, bytes));
  strlcpy(static_cast<char*>(shm_toc_lookup(contents, kQueryKey, false)), query, strlen(query) + 1);
  auto* shared =
      new (shm_toc_lookup(contents, kBuildKey, false)) SharedBuild{RelationGetRelid(target_.heap),
                                                                   RelationGetRelid(target_.index),
                                                                   target_.info->ii_Concurrent,
                                                                   target_.info->ii_Unique,
                                                                   {}};
  scan_ = &shared->scan;
  scan_->set_up(target_, workers + 1);
  table_scan_ = static_cast<ParallelTableScanDesc>(shm_toc_lookup(contents, kTableScanKey, false));
  table_parallelscan_initialize(target_.heap, table_scan_, snapshot_);
  for (int worker = 0; worker < workers; ++worker) {
    shm_mq_set_receiver(shm_mq_create(queue_memory(contents, worker), kQueueBytes), MyProc);
  }

  LaunchParallelWorkers(context_);
  for (int worker = 0; worker < context_->nworkers_launched; ++worker) {
    shm_mq_handle* queue = shm_mq_attach(static_cast<shm_mq*>(queue_memory(contents, worker)),
                                         context_->seg, context_->worker[worker].bgwhandle);
    queues_ = lappend(queues_, make<QueueStream>(queue));
  }
}

ScanResult BuildWorkers::scan() { return scan_table(target_, *scan_, table_scan_); }

List* BuildWorkers::collect(ScanTotals& totals) {
  List* streams = NIL;
  for (int worker = 0; worker < list_length(queues_); ++worker) {
    auto* queue = static_cast<QueueStream*>(list_nth(queues_, worker));
    const ScanTotals share = queue->receive_totals();
    totals.heap_rows += share.heap_rows;
    totals.entries += share.entries;
    totals.has_broken_hot_chain |= share.has_broken_hot_chain;
    streams = lappend(streams, static_cast<Stream*>(queue));
  }
  return streams;
}

void BuildWorkers::finish() {
  if (context_ == nullptr) return;
  WaitForParallelWorkersToFinish(context_);
  if (snapshot_ != SnapshotAny) UnregisterSnapshot(snapshot_);
  DestroyParallelContext(context_);
  ExitParallelMode();
}

}  // namespace alix

void alix_build_worker(dsm_segment* segment, shm_toc* contents) { alix::work(segment, contents); }
