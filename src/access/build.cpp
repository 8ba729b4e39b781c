#include "access/build.h"

#include "access/build_parallel.h"
#include "access/options.h"
#include "access/unique.h"
#include "storage/bulk_load.h"

extern "C" {
#include "commands/progress.h"
}

namespace alix {
namespace {

enum Phase : int64 { kScanning = PROGRESS_CREATEIDX_SUBPHASE_INITIALIZE + 1, kSorting, kLoading };

// Takes kDeadRowBit off a unique index's sorted entries, and checks that live rows differ.
class UniqueStream final : public Stream {
 public:
  UniqueStream(const BuildTarget& target, Stream& input) : target_(target), input_(input) {}

  std::span<const Entry> next() override {
    const Type type = type_of(target_.index);
    const std::span<const Entry> window = input_.next();
    for (size_t i = 0; i < window.size(); ++i) {
      const Entry entry{window[i].tid >> 1, window[i].key};
      entries_[i] = entry;
      if ((window[i].tid & kDeadRowBit) != 0 ||
          (entry.is_null() && !target_.info->ii_NullsNotDistinct))
        continue;
      if (entry < taken_until_) report_duplicate(entry);
      taken_until_ = equal_entries(type, entry).high;
    }
    return {entries_.data(), window.size()};
  }

 private:
  [[noreturn]] void report_duplicate(Entry entry) const {
    const char* value = describe_value(target_.index, entry);
    const char* name = RelationGetRelationName(target_.index);
    ereport(ERROR, (errcode(ERRCODE_UNIQUE_VIOLATION),
                    errmsg("could not create unique index \"%s\"", name),
                    value != nullptr ? errdetail("Key %s is duplicated.", value)
                                     : errdetail("Duplicate keys exist."),
                    errtableconstraint(target_.heap, name)));
  }

  const BuildTarget& target_;
  Stream& input_;
  Entry taken_until_ = kFirstEntry;
  std::array<Entry, kWindowEntries> entries_;
};

void load(const BuildTarget& target, List* streams, uint64_t entries) {
  pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_TOTAL, static_cast<int64>(entries));
  pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, kLoading);
  Stream* sorted = make<MergedStream>(streams);
  if (target.info->ii_Unique) sorted = make<UniqueStream>(target, *sorted);
  auto* loader = make<BulkLoader>(target.index, MAIN_FORKNUM, policy_of(target.index));
  uint64_t loaded = 0;
  for (std::span<const Entry> window; !(window = sorted->next()).empty();) {
    loader->add(window);
    loaded += window.size();
    pgstat_progress_update_param(PROGRESS_CREATEIDX_TUPLES_DONE, static_cast<int64>(loaded));
  }
  if (loaded != entries)
    elog(ERROR, "sorted " UINT64_FORMAT " of " UINT64_FORMAT " entries", loaded, entries);
  loader->finish();
}

ScanTotals scan_sort_and_load(const BuildTarget& target) {
  pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, kScanning);
  BuildWorkers workers(target);
  auto [totals, spool] = workers.scan();
  pgstat_progress_update_param(PROGRESS_CREATEIDX_SUBPHASE, kSorting);
  List* streams = spool->finish();
  streams = list_concat(streams, workers.collect(totals));
  load(target, streams, totals.entries);
  spool->close();
  workers.finish();
  return totals;
}

// Frees whatever the work allocates, since one statement may build any number of indexes.
template <typename Work>
void in_build_context(Work work) {
  MemoryContext context =
      AllocSetContextCreate(CurrentMemoryContext, "alix build", ALLOCSET_DEFAULT_SIZES);
  MemoryContext caller = MemoryContextSwitchTo(context);
  work();
  MemoryContextSwitchTo(caller);
  MemoryContextDelete(context);
}

}  // namespace

IndexBuildResult* build(Relation heap, Relation index, IndexInfo* info) {
  forget_file_length(index);
  ScanTotals totals{};
  in_build_context([&] { totals = scan_sort_and_load({heap, index, info}); });
  info->ii_BrokenHotChain |= totals.has_broken_hot_chain;
  return make<IndexBuildResult>(
      IndexBuildResult{totals.heap_rows, static_cast<double>(totals.entries)});
}

void build_empty(Relation index) {
  in_build_context([&] { make<BulkLoader>(index, INIT_FORKNUM, policy_of(index))->finish(); });
}

char* build_phase_name(int64 phase) {
  constexpr std::array kNames{"initializing", "scanning table", "sorting entries",
                              "fitting models and loading leaves"};
  const auto at = static_cast<uint64_t>(phase - PROGRESS_CREATEIDX_SUBPHASE_INITIALIZE);
  return at < kNames.size() ? pstrdup(kNames[at]) : nullptr;
}

}  // namespace alix
