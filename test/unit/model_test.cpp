#include "model/model.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "model/broken_line.h"
#include "model/families.h"
#include "model/isotonic.h"
#include "model/rough_log.h"
#include "samples.h"

namespace alix {
namespace {

Model fit_to(Family family, const Keys& keys) { return fit(family, Sampled(keys).sample()); }

uint32_t predict_in(const Model& model, Key key, const Keys& keys) {
  return predict(model.view(), key, static_cast<uint32_t>(keys.size()));
}

// Over every key, not only the sampled ones.
double true_error(Family family, const Keys& keys) {
  const Model model = fit_to(family, keys);
  double sum = 0;
  for (const Key key : keys) {
    const auto first = std::lower_bound(keys.begin(), keys.end(), key) - keys.begin();
    sum += static_cast<double>(std::abs(first - predict_in(model, key, keys)));
  }
  return sum / static_cast<double>(keys.size());
}

class EveryFamily : public testing::TestWithParam<Family> {};

TEST_P(EveryFamily, FitsAwkwardKeysWithAWellFormedModel) {
  for (const Keys& keys : awkward_key_sets()) {
    const Model model = fit_to(GetParam(), keys);
    ASSERT_EQ(model.family, GetParam());
    ASSERT_TRUE(is_well_formed(model.view())) << keys.size() << " keys";
    ASSERT_EQ(model.bytes, fit_to(GetParam(), keys).bytes);
    for (const float offset : {-0x1p63F, 0.0F, 0x1p63F}) {
      ASSERT_TRUE(std::isfinite(evaluate(model.view(), offset))) << keys.size() << " keys";
    }
    ASSERT_LE(mean_error(model.view(), Sampled(keys).sample()), keys.size() / 2.0);
  }
}

TEST_P(EveryFamily, IsExactOnACounterAboveTwoToThe53) {
  for (const size_t count : {2, 3, 50, 128, 129, 3000, 20000}) {
    const Keys keys = keys_from(count, [](size_t i) { return (Key{1} << 62) + 7 * i; });
    EXPECT_LE(true_error(GetParam(), keys), 0.01) << count << " keys";
  }
}

TEST_P(EveryFamily, SpansTheWholeRangeOfKeys) {
  const Keys keys = keys_from(1001, [](size_t i) { return kMaxKey / 1000 * i; });
  EXPECT_LT(true_error(GetParam(), keys), 0.5);
}

TEST_P(EveryFamily, PointsAtTheFirstOfEqualKeys) {
  const Keys keys(5000, 42);
  EXPECT_EQ(predict_in(fit_to(GetParam(), keys), 42, keys), 0);
}

TEST_P(EveryFamily, ReadsNothingPastItsSize) {
  const Keys keys = random_keys(20, 1);
  const Model model = fit_to(GetParam(), keys);
  Model followed = model;
  std::fill(followed.bytes.begin() + model.size, followed.bytes.end(), std::byte{0xC1});
  for (const Key key : random_keys(200, 2)) {
    ASSERT_EQ(predict_in(followed, key, keys), predict_in(model, key, keys));
  }
}

TEST_P(EveryFamily, EstimatesItsErrorOnKeysThatItDidNotSee) {
  const Keys keys = random_keys(4000, 3);
  const double estimate = mean_error(fit_to(GetParam(), keys).view(), Sampled(keys).sample());
  EXPECT_NEAR(estimate / true_error(GetParam(), keys), 1, 0.2);
}

INSTANTIATE_TEST_SUITE_P(, EveryFamily, testing::ValuesIn(kAllFamilies), [](const auto& info) {
  return std::string(kFamilyNames[static_cast<size_t>(info.param)]);
});

TEST(Predict, StaysInRangeOnGarbage) {
  std::mt19937_64 random(4);
  // On the heap and unaligned, so that a sanitizer sees any read past the promised bytes.
  std::vector<std::byte> bytes(kMaxModelBytes + 1);
  for (int round = 0; round < 20000; ++round) {
    const uint64_t ones = round % 3 == 0 ? 0xFB : 0;  // makes NaNs and infinities common
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random() | ones);
    const auto any_number = [&] { return static_cast<uint32_t>(random() >> (32 + random() % 32)); };
    const ModelView model{static_cast<Family>(random() % 8), any_number(), bytes.data() + 1};
    const uint32_t count = any_number();
    ASSERT_LT(predict(model, random(), count), std::max(count, 1U));
  }
}

TEST(WellFormed, RefusesOtherFamiliesAndSizes) {
  const auto accepts = [](Family family, uint32_t size) {
    return is_well_formed({family, size, nullptr});
  };
  EXPECT_FALSE(accepts(static_cast<Family>(kFamilyCount), 16));
  EXPECT_FALSE(accepts(Family::kLinear, 17));
  EXPECT_FALSE(accepts(Family::kKnn, 16));
  EXPECT_FALSE(accepts(Family::kKnn, 22));
  EXPECT_FALSE(accepts(Family::kIsotonic, 258));
}

// These models are written out field by field, so a change of the stored format fails here.
template <typename... Fields>
uint32_t predict_stored(Family family, Key key, Fields... fields) {
  Model model{family, 0, {}};
  append_field(model, Key{1000});
  (append_field(model, fields), ...);
  EXPECT_TRUE(is_well_formed(model.view()));
  return predict(model.view(), key, 10000);
}

TEST(StoredFormat, IsAsDescribed) {
  using Four = std::array<float, 4>;
  using Heights = std::array<uint16_t, 3>;
  EXPECT_EQ(predict_stored(Family::kLinear, 990, 2.0F, 50.0F), 30);
  // u = 1/4 and v = -1/2.
  EXPECT_EQ(predict_stored(Family::kMultivariate, 1015, -10.0F, 0.01F,
                           std::array<float, 6>{1000, 200, 40, 16, 6, 50}),
            1000 - 100 + 10 - 2 + 3 - 100);
  EXPECT_EQ(predict_stored(Family::kNeural, 1015, Four{0, 10, 20, 30}, Four{1, 0.1F, 1, 1},
                           Four{100, 40, 7, 7}, 5.0F),
            125);
  EXPECT_EQ(predict_stored(Family::kKnn, 1010, 30.0F, -5.0F, 0.0F, 30.0F), 40);
  EXPECT_EQ(predict_stored(Family::kIsotonic, 1010, 0.5F, -5.0F, 0.0F, 40.0F, Heights{0, 20, 100}),
            20);
  EXPECT_EQ(predict_stored(Family::kSpline, 1020, 0.5F, 0.0F, 40.0F,
                           std::array<int16_t, 4>{20, -8, 100, 0}),
            26);
}

TEST(Linear, GivesTheLeastSquaresLine) {
  const auto line =
      read_field<Linear>(fit_to(Family::kLinear, {50, 100, 120, 200, 250}).bytes.data());
  EXPECT_NEAR(line.slope, 0.01944012, 1e-8);
  EXPECT_NEAR(line(key_offset(0, line.base)), -0.79937792, 1e-6);
}

TEST(Knn, WeighsTwoAnchorsByInverseDistance) {
  const Keys keys{0, 10, 20, 30, 40, 50, 53, 60};
  const Model model = fit_to(Family::kKnn, keys);
  const float offset = key_offset(52, read_field<Key>(model.bytes.data()));
  EXPECT_NEAR(evaluate(model.view(), offset), (5 / 2.0 + 6 / 1.0) / (1 / 2.0 + 1 / 1.0), 1e-5);
}

TEST(Families, FollowACurveThatALineCannot) {
  const Keys squares = keys_from(3000, [](size_t i) { return i * i; });
  const double linear = true_error(Family::kLinear, squares);
  EXPECT_LT(true_error(Family::kMultivariate, squares), linear / 100);
  EXPECT_LT(true_error(Family::kNeural, squares), linear / 5);
  EXPECT_LT(true_error(Family::kSpline, squares), linear / 20);
}

TEST(Families, PiecewiseOnesShrugOffOutliersAtBothEnds) {
  Keys keys = keys_from(2000, [](size_t i) { return kSignBit + 1000 + 3 * i; });
  keys.front() = 0;
  keys.back() = kMaxKey;
  EXPECT_GT(true_error(Family::kLinear, keys), 400);
  EXPECT_LT(true_error(Family::kSpline, keys), 50);
  for (const Family family : {Family::kNeural, Family::kKnn, Family::kIsotonic}) {
    EXPECT_LT(true_error(family, keys), 3);
  }
}

TEST(Neural, TrainsBelowTheBrokenLineThatItStartsFrom) {
  const Keys keys = keys_from(128, [](size_t i) { return (i + 50) * (i + 50); });
  const Points points(Sampled(keys).sample());
  BrokenLine line(points);
  line.refine(4);
  const double untrained = std::reduce(line.distances().begin(), line.distances().end()) / 128;
  EXPECT_LT(true_error(Family::kNeural, keys), 0.6 * untrained);
}

TEST(Isotonic, PoolsViolatorsByWeight) {
  std::array<float, 6> values{1, 5, 4, 0, 9, 7};
  pool_adjacent_violators(values, std::array<float, 6>{1, 1, 1, 2, 3, 1});
  EXPECT_THAT(values, testing::ElementsAre(1, 2.25, 2.25, 2.25, 8.5, 8.5));
}

TEST(Isotonic, NeverDecreases) {
  for (const Keys& keys : awkward_key_sets()) {
    const Model model = fit_to(Family::kIsotonic, keys);
    ASSERT_TRUE(
        std::ranges::is_sorted(keys, {}, [&](Key key) { return predict_in(model, key, keys); }));
  }
}

TEST(BrokenLine, CutsAtTheCorners) {
  const Keys keys = keys_from(100, [](size_t i) { return i + 9 * std::clamp<size_t>(i, 30, 80); });
  const Points points(Sampled(keys).sample());
  BrokenLine line(points);
  line.refine(3);
  EXPECT_THAT(line.knots(), testing::ElementsAre(0, 30, 80, 99));
  EXPECT_THAT(line.distances(), testing::Each(testing::Lt(1e-3)));
}

TEST(RoughLog, IsCloseToTheLogarithm) {
  for (int step = -5000; step < 5000; ++step) {
    ASSERT_NEAR(rough_log2(std::exp2(static_cast<float>(step) / 101)), step / 101.0, 0.008);
  }
}

}  // namespace
}  // namespace alix
