// What fitting, advice and lookups cost, on the key sets that the advisor is trained on.
//
// The time criterion's constants in advisor/ranking.h come from here: predict/FAMILY gives a
// family's, and correct/DOUBLINGS those of the search. find/FAMILY times both together, and its
// counter "criterion" is what the constants expect.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <string>
#include <vector>

#include "../advisor/key_sets.h"
#include "advisor/network.h"
#include "advisor/report.h"
#include "codec/search.h"

namespace alix {
namespace {

constexpr size_t kNodes = 64;
constexpr size_t kProbes = 1 << 16;

struct Node {
  std::vector<Key> keys;
  std::array<Key, kMaxSampleKeys> sampled;

  uint32_t count() const { return static_cast<uint32_t>(keys.size()); }
  Sample sample() const { return {sampled, count()}; }
  uint32_t search(Key key, uint32_t guess) const {
    return search_outward(count(), guess, [&](uint32_t at) { return keys[at] < key; });
  }
};

// Leaves of the usual size. Together they fit a second-level cache of 1 MB, as packed leaves would.
const std::vector<Node>& nodes() {
  static const auto kAll = [] {
    std::vector<Node> all;
    for (uint64_t index = 0; all.size() < kNodes; ++index) {
      Node node{synthetic_key_set(2, index).keys, {}};
      if (node.count() < 800 || node.count() > 2500) continue;
      take_sample(node.keys, node.sampled);
      all.push_back(std::move(node));
    }
    return all;
  }();
  return kAll;
}

template <typename Work>
void each_node(benchmark::State& state, Work work) {
  const auto& all = nodes();
  size_t next = 0;
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(work(all[next++ % kNodes].sample()));
  }
}

struct Probe {
  size_t node;
  Key key;
  uint32_t guess;  // off by the distance given to each_probe()
};

// Each probe waits for the one before, as the stages of a lookup do. work returns a position.
template <typename Work>
void each_probe(benchmark::State& state, uint32_t distance, Work work) {
  Draws draws(3, 0);
  std::vector<Probe> probes(kProbes);
  for (Probe& probe : probes) {
    probe.node = draws.below(kNodes);
    const Node& node = nodes()[probe.node];
    probe.key = node.keys[draws.below(node.count())];
    const uint32_t first = node.search(probe.key, 0);
    const auto miss = static_cast<uint32_t>(std::lround(distance * draws.log_uniform(0.5, 2)));
    const bool below = first >= miss && (draws.chance(0.5) || first + miss >= node.count());
    probe.guess = below ? first - miss : first + miss;
  }
  size_t next = 0;
  uint32_t position = 0;
  for ([[maybe_unused]] auto iteration : state) {
    Probe probe = probes[next++ % kProbes];
    probe.key += position >> 31;
    position = work(probe);
  }
  benchmark::DoNotOptimize(position);
}

void lookup(benchmark::State& state, Family family, bool with_search) {
  const auto& all = nodes();
  std::vector<Model> models;
  double expected = 0;
  for (const Node& node : all) {
    const ModelView model = models.emplace_back(fit(family, node.sample())).view();
    expected += criteria_of(model, measure_errors(model, node.sample())).time / kNodes;
  }
  each_probe(state, 0, [&](const Probe& probe) {
    const Node& node = all[probe.node];
    const uint32_t guess = predict(models[probe.node].view(), probe.key, node.count());
    return with_search ? node.search(probe.key, guess) : guess;
  });
  state.counters["criterion"] =
      with_search ? expected : kPredictNanoseconds[static_cast<size_t>(family)];
}

void correct(benchmark::State& state) {
  const auto& all = nodes();
  each_probe(state, (1U << state.range(0)) - 1,
             [&](const Probe& probe) { return all[probe.node].search(probe.key, probe.guess); });
  state.counters["criterion"] =
      kSearchNanoseconds + kDoublingNanoseconds * static_cast<double>(state.range(0));
}
BENCHMARK(correct)->DenseRange(0, 8);

void features(benchmark::State& state) {
  each_node(state, [](const Sample& sample) { return node_features(Points(sample)); });
}
BENCHMARK(features);

void advice(benchmark::State& state) {
  each_node(state,
            [](const Sample& sample) { return network_logits(node_features(Points(sample)), {}); });
}
BENCHMARK(advice);

void choose(benchmark::State& state, Selection selection) {
  each_node(state, [&](const Sample& sample) { return choose_model(sample, {{}, selection}); });
}
BENCHMARK_CAPTURE(choose, auto, Selection::kAdvised);
BENCHMARK_CAPTURE(choose, exhaustive, Selection::kExhaustive);

void fit_family(benchmark::State& state, Family family) {
  each_node(state, [&](const Sample& sample) { return fit(family, sample); });
}

const bool kRegistered = [] {
  for (size_t i = 0; i < kFamilyCount; ++i) {
    const auto family = static_cast<Family>(i);
    const std::string name(kFamilyNames[i]);
    benchmark::RegisterBenchmark(("fit/" + name).c_str(), fit_family, family);
    benchmark::RegisterBenchmark(("predict/" + name).c_str(), lookup, family, false);
    benchmark::RegisterBenchmark(("find/" + name).c_str(), lookup, family, true);
  }
  return true;
}();

}  // namespace
}  // namespace alix
