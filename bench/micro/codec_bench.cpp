// Packing, decoding and searching leaves, on each kind of column that the unit tests use.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "../../test/unit/columns.h"
#include "../../test/unit/leaves.h"

namespace alix::test {
namespace {

constexpr uint32_t kEntries = 200000;

struct Subject {
  explicit Subject(benchmark::State& state)
      : kind(columns()[state.range(0)]),
        entries(
            make_entries(kind, state.range(1) != 0 ? Heap::kShuffled : Heap::kInOrder, kEntries)),
        policy{.kind = kind.kind, .leaf = {{}, Selection::kForced}, .inner = {}},
        leaves(policy, entries) {
    state.SetLabel(kind.name + (state.range(1) != 0 ? ", shuffled" : ""));
    state.counters["bytes_per_entry"] =
        static_cast<double>(leaves.pages().size()) * kPageBytes / kEntries;
  }

  const Column& kind;
  std::vector<Entry> entries;
  NodePolicy policy;
  Leaves leaves;
};

Leaf::AllEntries out;

void pack(benchmark::State& state) {
  const Subject subject(state);
  while (state.KeepRunningBatch(kEntries))
    benchmark::DoNotOptimize(Leaves(subject.policy, subject.entries));
}

void decode(benchmark::State& state) {
  const Subject subject(state);
  while (state.KeepRunningBatch(kEntries)) {
    for (const Page& page : subject.leaves.pages())
      benchmark::DoNotOptimize(Leaf(page).read_all(kUnburied, out));
  }
}

void find(benchmark::State& state) {
  const Subject subject(state);
  std::vector<std::pair<const Page*, Entry>> probes;
  for (const Page& page : subject.leaves.pages()) {
    const uint32_t count = Leaf(page).read_all(kUnburied, out).value_or(0);
    for (uint32_t at = 0; at < count; at += 7) probes.emplace_back(&page, out[at]);
  }
  std::shuffle(probes.begin(), probes.end(), std::mt19937_64(1));
  while (state.KeepRunningBatch(std::ssize(probes))) {
    for (const auto& [page, entry] : probes) {
      Range rest = key_range(entry.key, entry.key);
      benchmark::DoNotOptimize(Leaf(*page).read(rest, {.limit = 1}, out.data()));
    }
  }
}

void on_every_column(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgsProduct(
      {benchmark::CreateDenseRange(0, static_cast<int>(columns().size()) - 1, 1), {0, 1}});
  benchmark->MinTime(0.05);
}

BENCHMARK(pack)->Apply(on_every_column);
BENCHMARK(decode)->Apply(on_every_column);
BENCHMARK(find)->Apply(on_every_column);

}  // namespace
}  // namespace alix::test
