#include "advisor/features.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "advisor/meta_features.h"
#include "samples.h"

namespace alix {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

MetaFeatures features_of(std::vector<double> keys) { return meta_features(keys); }

std::vector<double> listed(const MetaFeatures& f) {
  return {f.cor, f.lr, f.snnr, f.dd, f.var, f.cc, f.kurt, f.inst};
}

std::vector<double> uniform_values(size_t count) {
  const Keys keys = random_keys(count, 1);
  return {keys.begin(), keys.end()};
}

float named(const Features& features, std::string_view name) {
  return features.at(std::ranges::find(kFeatureNames, name) - kFeatureNames.begin());
}

// x is 0, 0.25, 0.35, 0.75, 1. About the means, xx sums to 0.643, and xy and yy to 0.625.
TEST(MetaFeatures, MatchAWorkedExample) {
  const MetaFeatures features = features_of({200, 50, 120, 250, 100});
  EXPECT_NEAR(features.cor, 0.625 / std::sqrt(0.643 * 0.625), 1e-12);
  EXPECT_NEAR(features.lr, 0.0466562986, 1e-9);
  EXPECT_EQ(features.dd, 3);
  EXPECT_NEAR(features.var, 0.643 / 4, 1e-12);
  EXPECT_NEAR(features.kurt, 0.13639810 / 5 / std::pow(0.643 / 4, 2) - 3, 1e-6);
  EXPECT_EQ(features.inst, 5);
}

TEST(MetaFeatures, ApproachTheUniformDistribution) {
  constexpr double kCount = 50000;
  const MetaFeatures features = features_of(uniform_values(kCount));
  EXPECT_GT(features.cor, 0.9999);
  EXPECT_NEAR(features.snnr * 12 * std::pow(kCount - 1, 2), 1, 0.03);
  EXPECT_NEAR(features.dd / kCount, std::exp(-1), 0.01);
  EXPECT_NEAR(features.var, 1 / 12.0, 0.002);
  EXPECT_NEAR(features.kurt, -1.2, 0.02);
  // Large subsets match the whole, which leaves the triangle under the curve's first step.
  EXPECT_NEAR(features.cc, 0.5 / 29, 0.001);
}

TEST(MetaFeatures, GiveTheThesisComplexityOfASmallUniformSet) {
  EXPECT_NEAR(features_of(uniform_values(441)).cc, 0.0284, 0.0071);
}

TEST(MetaFeatures, IgnoreOrderShiftAndScale) {
  std::vector<double> keys = uniform_values(500);
  const auto expected = listed(features_of(keys));
  std::shuffle(keys.begin(), keys.end(), std::mt19937(2));
  for (double& key : keys) key = 4 * key - 1e9;
  EXPECT_EQ(listed(features_of(keys)), expected);
}

TEST(MetaFeatures, AreDefinedWithoutSpread) {
  EXPECT_EQ(listed(features_of({})), std::vector<double>(8, 0));
  EXPECT_EQ(listed(features_of({7})), (std::vector<double>{0, 0, 0, 0, 0, 0, 0, 1}));
  const MetaFeatures equal = features_of({7, 7, 7});
  EXPECT_EQ(listed(equal), (std::vector<double>{0, 1 / 3.0, equal.snnr, 0, 0, 0, 0, 3}));
  EXPECT_GT(equal.snnr, 0);
  EXPECT_EQ(listed(features_of({kNaN, kInfinity, -kInfinity})), listed(equal));
}

TEST(MetaFeatures, TreatNonFiniteKeysAsTheNearestFiniteOne) {
  EXPECT_EQ(listed(features_of({kNaN, 1, -kInfinity, 2, kInfinity, 5})),
            listed(features_of({1, 1, 2, 5, 5, 5})));
}

TEST(MetaFeatures, SurviveTheExtremesOfDouble) {
  using Limits = std::numeric_limits<double>;
  const auto expected = listed(features_of({-1, 0, 1}));
  EXPECT_EQ(listed(features_of({-Limits::max(), 0, Limits::max()})), expected);
  EXPECT_EQ(listed(features_of({-Limits::denorm_min(), 0, Limits::denorm_min()})), expected);
}

TEST(NodeFeatures, AreFiniteAndModestOnAwkwardKeys) {
  for (const Keys& keys : awkward_key_sets()) {
    const Features features = node_features(Points(Sampled(keys).sample()));
    for (size_t i = 0; i < kFeatureCount; ++i) {
      ASSERT_LT(std::abs(features[i]), 32) << kFeatureNames[i] << " of " << keys.size() << " keys";
    }
  }
}

TEST(NodeFeatures, AgreeWithTheMetaFeaturesOfTheSample) {
  const Features features = node_features(Points(Sampled(random_keys(100, 1)).sample()));
  const MetaFeatures exact = features_of(uniform_values(100));
  EXPECT_NEAR(named(features, "cor"), std::log2(1 - exact.cor), 0.02);
  EXPECT_NEAR(named(features, "lr"), std::log2(exact.lr), 0.02);
  EXPECT_NEAR(named(features, "dd"), exact.dd / 100, 1e-6);
  EXPECT_NEAR(named(features, "var"), exact.var, 1e-6);
  EXPECT_NEAR(named(features, "kurt"), std::log2(exact.kurt + 3), 0.02);
  EXPECT_NEAR(named(features, "inst"), std::log2(100), 0.02);
  EXPECT_NEAR(named(features, "line"), std::log2(1 + 99 * exact.lr), 0.02);
}

TEST(NodeFeatures, TellShapesApart) {
  const auto describe = [](auto key_at) {
    return node_features(Points(Sampled(keys_from(2000, key_at)).sample()));
  };
  const Features squares = describe([](size_t i) { return i * i; });
  EXPECT_GT(named(squares, "cubic"), 4);
  EXPECT_LT(named(squares, "curve"), 0.1);
  EXPECT_LT(named(squares, "arc_8"), named(squares, "chord_8") - 1);

  const Features jump = describe([](size_t i) { return i < 900 ? i : i + 100000; });
  EXPECT_GT(named(jump, "chord_8"), 3);
  EXPECT_LT(named(jump, "placed_3_log"), 0.1);

  const Features repeats = describe([](size_t i) { return i / 500; });
  EXPECT_FLOAT_EQ(named(repeats, "distinct"), 4.0F / kMaxSampleKeys);
  EXPECT_NEAR(named(repeats, "lag"), std::log2(250), 0.1);
}

}  // namespace
}  // namespace alix
