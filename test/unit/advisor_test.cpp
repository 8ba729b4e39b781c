#include "advisor/advisor.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <vector>

#include "advisor/report.h"
#include "samples.h"

namespace alix {
namespace {

constexpr std::array<Weights, 7> kTriples{{{1, 1, 1},
                                           {1, 0, 0},
                                           {0, 1, 0},
                                           {0, 0, 1},
                                           {0.8, 0.1, 0.1},
                                           {0.1, 0.8, 0.1},
                                           {0.1, 0.1, 0.8}}};

// Powers of random keys, from a generator that the trainer does not have.
std::vector<Keys> varied_key_sets() {
  std::mt19937_64 random(5);
  const auto unit = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  std::vector<Keys> sets;
  for (int i = 0; i < 150; ++i) {
    const double power = 0.5 + 3 * unit();
    const double shift = 3 * unit() * unit();
    const double range = std::pow(10, 1 + 8 * unit());
    sets.push_back(keys_from(100 + random() % 4000, [&](size_t) {
      return static_cast<Key>(range * std::pow(shift + unit(), power));
    }));
  }
  return sets;
}

TEST(ChooseModel, UsesAForcedFamily) {
  const Sampled sampled(random_keys(1000, 1));
  for (const Family family : kAllFamilies) {
    const Model model = choose_model(sampled.sample(), {{}, Selection::kForced, family});
    EXPECT_EQ(model.family, family);
    EXPECT_EQ(model.bytes, fit(family, sampled.sample()).bytes);
  }
}

TEST(Report, AgreesWithChooseModelOnAwkwardKeys) {
  size_t turn = 0;
  for (const Keys& keys : awkward_key_sets()) {
    const Sampled sampled(keys);
    const Weights& weights = kTriples[turn++ / 7 % kTriples.size()];
    const auto rows = report_families(sampled.sample(), weights);
    const Model advised = choose_model(sampled.sample(), {weights});
    ASSERT_TRUE(is_well_formed(advised.view()));
    ASSERT_EQ(choose_model(sampled.sample(), {weights, Selection::kExhaustive}).family,
              rows[0].family);
    double probability = 0;
    for (size_t i = 0; i < rows.size(); ++i) {
      ASSERT_EQ(rows[i].rank, i + 1);
      ASSERT_EQ(rows[i].advised, rows[i].family == advised.family);
      ASSERT_GE(rows[i].score, 0);
      ASSERT_LE(rows[i].score, i == 0 ? 1 : rows[i - 1].score);
      probability += rows[i].probability;
    }
    ASSERT_NEAR(probability, 1, 1e-5);
  }
}

// Fails when features, families or criteria have changed and `make advisor` has not been run.
TEST(Advice, IsNearlyAsGoodAsTryingEveryFamily) {
  std::set<Family> chosen;
  double cases = 0;
  double named = 0;
  double regret = 0;
  for (const Keys& keys : varied_key_sets()) {
    for (const Weights& weights : kTriples) {
      const auto rows = report_families(Sampled(keys).sample(), weights);
      const FamilyReport& advised = *std::ranges::find(rows, true, &FamilyReport::advised);
      chosen.insert(advised.family);
      ++cases;
      named += advised.rank == 1 ? 1 : 0;
      regret += rows[0].score - advised.score;
    }
  }
  EXPECT_GT(named / cases, 0.88);
  EXPECT_LT(regret / cases, 0.003);
  EXPECT_EQ(chosen.size(), kFamilyCount);
}

TEST(Advice, TradesBytesForErrorAsAsked) {
  for (const Keys& keys : varied_key_sets()) {
    const Sampled sampled(keys);
    const Model accurate = choose_model(sampled.sample(), {{1, 0, 0}});
    const Model small = choose_model(sampled.sample(), {{0, 1, 0}});
    ASSERT_EQ(small.family, Family::kLinear);
    ASSERT_LT(mean_error(accurate.view(), sampled.sample()),
              mean_error(small.view(), sampled.sample()));
  }
}

TEST(Advice, GivesACounterALineUnderAnyWeights) {
  for (const size_t count : {10, 300, 4000, 20000}) {
    const Sampled sampled(keys_from(count, [](size_t i) { return kSignBit + i; }));
    for (const Weights& weights : kTriples) {
      EXPECT_EQ(choose_model(sampled.sample(), {weights}).family, Family::kLinear) << count;
    }
  }
}

TEST(Advice, DependsOnlyOnTheProportionsOfTheWeights) {
  const Sampled sampled(random_keys(2000, 6));
  EXPECT_EQ(report_families(sampled.sample(), {1, 2, 4})[0].probability,
            report_families(sampled.sample(), {1e300, 2e300, 4e300})[0].probability);
}

}  // namespace
}  // namespace alix
