// The least-squares line. Layout, 16 bytes: u64 base, f32 slope, f32 intercept.
#include <Eigen/Core>

#include "model/families.h"

namespace alix {
namespace {

void fit_linear(const Points& points, Model& model) {
  Eigen::Array<double, kMaxSampleKeys, 2> all;
  all << Eigen::Array<float, kMaxSampleKeys, 1>::Map(points.x.data()).cast<double>(),
      Eigen::Array<float, kMaxSampleKeys, 1>::Map(points.y.data()).cast<double>();
  const auto x = all.col(0).head(points.size);
  const auto y = all.col(1).head(points.size);
  const double mean_x = x.mean();
  const double spread = (x - mean_x).square().sum();
  const double slope = spread > 0 ? ((x - mean_x) * y).sum() / spread : 0;
  append_field(model, static_cast<float>(slope));
  append_field(model, static_cast<float>(y.mean() - slope * mean_x));
}

float evaluate_linear(const ModelView& model, float offset) {
  return read_field<Linear>(model.bytes)(offset);
}

}  // namespace

constinit const FamilyCode kLinearCode{fit_linear, evaluate_linear, sizeof(Linear), sizeof(Linear),
                                       1};

}  // namespace alix
