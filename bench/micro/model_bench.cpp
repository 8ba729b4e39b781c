// What fitting, advice and lookups cost, on the key sets that the advisor is trained on.
//
// The constants in advisor/search_cost.h come from here: predict/FAMILY gives a family's, and
// correct/DOUBLINGS those of the search. inner/FAMILY and leaf/FAMILY check them on whole nodes.
// The counter "criterion" is what the constants expect. A leaf also decodes the entry that it
// finds, which adds the same time to every family.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "../advisor/key_sets.h"
#include "advisor/network.h"
#include "advisor/report.h"
#include "advisor/search_cost.h"
#include "codec/search.h"
#include "node/leaf_builder.h"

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

using Nodes = std::vector<Node>;

Nodes draw_nodes(uint32_t fewest, uint32_t most) {
  Nodes all;
  for (uint64_t index = 0; all.size() < kNodes; ++index) {
    Node node{synthetic_key_set(2, index).keys, {}};
    if (node.count() < fewest || node.count() > most) continue;
    take_sample(node.keys, node.sampled);
    all.push_back(std::move(node));
  }
  return all;
}

// Each kind fits a second-level cache of 1 MB.
const Nodes& leaves() {
  static const Nodes kAll = draw_nodes(800, 2500);
  return kAll;
}

const Nodes& inner_nodes() {
  static const Nodes kAll = draw_nodes(kMaxSampleKeys, 390);
  return kAll;
}

template <typename Work>
void each_node(benchmark::State& state, Work work) {
  const Nodes& all = leaves();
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
void each_probe(benchmark::State& state, const Nodes& all, uint32_t distance, Work work) {
  Draws draws(3, 0);
  std::vector<Probe> probes(kProbes);
  for (Probe& probe : probes) {
    probe.node = draws.below(kNodes);
    const Node& node = all[probe.node];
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

void expect_criterion(benchmark::State& state, const Nodes& all, Family family) {
  double sum = 0;
  for (const Node& node : all) {
    sum += Contest(node.sample()).criteria[static_cast<size_t>(family)].time;
  }
  state.counters["criterion"] = sum / kNodes;
}

void in_inner_node(benchmark::State& state, Family family, bool with_search) {
  const Nodes& all = inner_nodes();
  std::vector<Model> models;
  for (const Node& node : all) models.push_back(fit(family, node.sample()));
  each_probe(state, all, 0, [&](const Probe& probe) {
    const Node& node = all[probe.node];
    const uint32_t guess = predict(models[probe.node].view(), probe.key, node.count());
    return with_search ? node.search(probe.key, guess) : guess;
  });
  state.counters["criterion"] = kPredictNanoseconds[static_cast<size_t>(family)];
  if (with_search) expect_criterion(state, all, family);
}

// Packs as many of the keys as fit a page, in heap order, and drops the rest.
void pack(Node& node, Family family, Page& page) {
  std::vector<Entry> entries;
  for (const Key key : node.keys) entries.push_back({entries.size(), key});
  NodePolicy policy;
  policy.leaf = {{}, Selection::kForced, family};
  const auto builder = std::make_unique<LeafBuilder>(policy, filled_leaf(policy));
  while (builder->size() < node.count() &&
         builder->add_segment(std::span(entries).subspan(builder->size())) > 0) {
  }
  node.keys.resize(builder->size());
  take_sample(node.keys, node.sampled);
  builder->finish(page, kEverything);
}

void in_leaf(benchmark::State& state, Family family) {
  Nodes all = leaves();
  std::vector<Page> pages(kNodes);
  for (size_t i = 0; i < kNodes; ++i) pack(all[i], family, pages[i]);
  std::vector<Entry> found(kMaxReadEntries);
  each_probe(state, all, 0, [&](const Probe& probe) {
    Range range = key_range(probe.key, probe.key);
    Leaf(pages[probe.node]).read(range, {.limit = 1}, found.data());
    return static_cast<uint32_t>(found[0].tid);
  });
  expect_criterion(state, all, family);
}

void correct(benchmark::State& state) {
  const Nodes& all = leaves();
  each_probe(state, all, (1U << state.range(0)) - 1,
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
    benchmark::RegisterBenchmark(("predict/" + name).c_str(), in_inner_node, family, false);
    benchmark::RegisterBenchmark(("inner/" + name).c_str(), in_inner_node, family, true);
    benchmark::RegisterBenchmark(("leaf/" + name).c_str(), in_leaf, family);
  }
  return true;
}();

}  // namespace
}  // namespace alix
