// Least squares on six terms of the key: a cubic, a root and a logarithm.
//
// Layout, 40 bytes: u64 base, f32 low, f32 scale, f32 coefficients[6]. The terms are those of
// terms_at(), for u = (offset - low) * scale held to [0, 1].
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>

#include "model/families.h"
#include "model/rough_log.h"

namespace alix {
namespace {

constexpr int kTerms = 6;
using Terms = std::array<float, kTerms>;

struct Multivariate {
  float low;
  float scale;
  Terms coefficients;

  Terms terms_at(float offset) const {
    const float u = std::min(1.0F, std::max(0.0F, (offset - low) * scale));
    const float v = 2 * u - 1;
    return {1, v, v * v, v * v * v, std::sqrt(u), rough_log2(u + 0x1p-12F)};
  }
};
constexpr uint32_t kSize = sizeof(Key) + sizeof(Multivariate);
static_assert(kSize == 40);

void fit_multivariate(const Points& points, Model& model) {
  Multivariate curve{points.x.front(), 1 / std::max(points.x.back() - points.x.front(), 1.0F), {}};
  Eigen::Matrix<double, Eigen::Dynamic, kTerms + 1, 0, kMaxSampleKeys> columns(points.size,
                                                                               kTerms + 1);
  for (uint32_t i = 0; i < points.size; ++i) {
    const Terms terms = curve.terms_at(points.x[i]);
    for (int term = 0; term < kTerms; ++term) columns(i, term) = terms[term];
    columns(i, kTerms) = points.y[i];
  }

  // The ridge keeps the equations solvable, and the coefficients small enough for floats.
  constexpr double kRidge = 1e-7;
  Eigen::Matrix<double, kTerms, kTerms> gram = decltype(gram)::Identity() * kRidge;
  Eigen::Vector<double, kTerms> moments;
  for (int row = 0; row < kTerms; ++row) {
    for (int col = 0; col <= row; ++col) gram(row, col) += columns.col(row).dot(columns.col(col));
    moments(row) = columns.col(row).dot(columns.col(kTerms));
  }
  Eigen::Vector<float, kTerms>::Map(curve.coefficients.data()) =
      gram.llt().solve(moments).cast<float>();
  append_field(model, curve);
}

float evaluate_multivariate(const ModelView& model, float offset) {
  const auto curve = read_field<Multivariate>(model.bytes + sizeof(Key));
  const Terms t = curve.terms_at(offset);
  const Terms& c = curve.coefficients;
  return (c[0] + c[1] * t[1]) + (c[2] * t[2] + c[3] * t[3]) + c[4] * t[4] + c[5] * t[5];
}

}  // namespace

constinit const FamilyCode kMultivariateCode{fit_multivariate, evaluate_multivariate, kSize, kSize,
                                             1};

}  // namespace alix
