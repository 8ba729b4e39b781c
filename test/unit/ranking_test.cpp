#include "advisor/ranking.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>
#include <vector>

#include "advisor/report.h"
#include "advisor/search_cost.h"
#include "samples.h"

namespace alix {
namespace {

using testing::ElementsAre;

std::vector<bool> skyline_of(const std::vector<Criteria>& models) {
  std::vector<bool> flags;
  flags.reserve(models.size());
  for (const Criteria& model : models) flags.push_back(on_skyline(model, models));
  return flags;
}

TEST(Score, ReproducesTheThesisTable4) {
  const std::vector<Criteria> models{{0.98, 253520, 0.02}, {0.54, 392, 0.05}, {0.03, 300, 0.04}};
  const Weights weights{0.33, 0.33, 0.33};
  EXPECT_NEAR(score(models[0], models, weights), 0.528000, 1e-6);
  EXPECT_NEAR(score(models[1], models, weights), 0.511326, 1e-6);
  EXPECT_NEAR(score(models[2], models, weights), 0.405712, 1e-6);
}

TEST(Skyline, ReproducesTheThesisTable6) {
  // Linear, neural, isotonic, multivariate, spline.
  std::vector<Criteria> models{{0.00013, 96, 0.0000351},
                               {1, 2219080, 0.0007694},
                               {1, 8865376, 0.0001097},
                               {0.0010562, 424, 0.0002053},
                               {1, 12556008, 0.0002222}};
  EXPECT_THAT(skyline_of(models), ElementsAre(true, true, true, true, false));
  for (Criteria& model : models) model.time = 1;
  EXPECT_THAT(skyline_of(models), ElementsAre(true, true, false, true, false));
}

TEST(Skyline, KeepsEqualModels) {
  EXPECT_THAT(skyline_of({{1, 2, 3}, {1, 2, 3}}), ElementsAre(true, true));
}

TEST(RankOrder, FollowsTheWeightsAndBreaksTiesBySize) {
  const FamilyCriteria criteria{
      {{0.1, 16, 50}, {0.2, 40, 45}, {0.3, 60, 30}, {0.5, 144, 35}, {0.5, 252, 36}, {0.5, 84, 40}}};
  EXPECT_THAT(rank_order(criteria, {1, 0, 0}),
              ElementsAre(Family::kSpline, Family::kKnn, Family::kIsotonic, Family::kNeural,
                          Family::kMultivariate, Family::kLinear));
  EXPECT_EQ(rank_order(criteria, {0, 1, 0})[0], Family::kLinear);
  EXPECT_EQ(rank_order(criteria, {0, 0, 1})[0], Family::kNeural);
}

TEST(Weights, KeepTheirProportionsAtAnyMagnitude) {
  using Limits = std::numeric_limits<double>;
  for (const double unit : {Limits::denorm_min(), 1.0, Limits::max() / 2}) {
    EXPECT_THAT(normalized({2 * unit, unit, unit}), testing::FieldsAre(0.5, 0.25, 0.25));
  }
}

TEST(Criteria, ComeFromEachFittedModel) {
  const Sampled sampled(random_keys(300, 1));
  const Contest contest(sampled.sample());
  for (size_t i = 0; i < kFamilyCount; ++i) {
    const Errors errors = measure_errors(contest.models[i].view(), sampled.sample());
    const double time =
        kPredictNanoseconds[i] + kSearchNanoseconds + kDoublingNanoseconds * errors.doublings;
    EXPECT_THAT(contest.criteria[i],
                testing::FieldsAre(1 / (1 + errors.distance), contest.models[i].size, time));
  }
}

TEST(SearchCost, OfALeafHardlyGrowsWhileTheSegmentIsRight) {
  const auto extra = [](size_t count, const Errors& better, const Errors& worse) {
    const SearchCost cost{Points(Sampled(random_keys(count, 1)).sample())};
    return (cost.nanoseconds(Family::kLinear, worse) - cost.nanoseconds(Family::kLinear, better)) /
           kDoublingNanoseconds;
  };
  EXPECT_NEAR(extra(300, {7, 3}, {31, 5}), 2, 1e-9);
  EXPECT_NEAR(extra(3000, {7, 3}, {31, 5}), 0.13, 0.01);
  EXPECT_NEAR(extra(3000, {0, 0}, {1, 1}), 1, 1e-9);
  // A line across 256 random keys misses by about 5.
  EXPECT_NEAR(extra(3000, {0, 0}, {7, 3}), 2.3, 0.4);
}

}  // namespace
}  // namespace alix
