#include "advisor/features.h"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>

#include "advisor/meta_features.h"

namespace alix {
namespace {

// All of Points' slots. Those past its size repeat the last point, and are masked out of sums.
using Column = Eigen::Array<float, kMaxSampleKeys, 1>;

class FeatureWriter {
 public:
  explicit FeatureWriter(const Points& points) : share_(1 / static_cast<float>(points.size)) {
    mask_.head(points.size) = 1;
  }

  const Features& features() const { return features_; }
  const Column& mask() const { return mask_; }

  void add(double value) { features_[count_++] = static_cast<float>(value); }
  void add_log(double value) { add(std::log2(static_cast<float>(value))); }

  void add_residuals(const Column& residuals) {
    const Column distances = residuals.abs() * mask_;
    add_log(1 + distances.sum() * share_);
    // Read as an integer, a float is a close piecewise-linear logarithm of itself.
    int32_t sum = 0;
    for (const float distance : distances) {
      sum += (std::bit_cast<int32_t>(1 + distance) - std::bit_cast<int32_t>(1.0F)) >> 8;
    }
    add(static_cast<float>(sum) * 0x1p-15F * share_);
  }

 private:
  Features features_{};
  size_t count_ = 0;
  float share_;
  Column mask_ = Column::Zero();
};

void add_meta_features(const Points& points, Column scaled, FeatureWriter& out) {
  const MetaFeatures meta = quick_meta_features({scaled.data(), points.size});
  out.add_log(1 - meta.cor + 1e-6);
  out.add_log(meta.lr + 1e-5);
  out.add_log(meta.snnr + 1e-6);
  out.add(meta.dd / meta.inst);
  out.add(meta.var);
  out.add(meta.cc);
  out.add_log(meta.kurt + 3);
  out.add_log(points.last_position + 1);
}

// Projects the positions on orthogonal polynomials, which a three-term recurrence gives.
void add_polynomials(const Points& points, const Column& scaled, FeatureWriter& out) {
  Column residuals = Column::MapAligned(points.y.data());
  Column previous = Column::Zero();
  Column current = out.mask();
  float previous_norm = 1;
  for (int degree = 0;; ++degree) {
    const float norm = current.square().sum() + 1e-9F;
    residuals -= current * ((current * residuals).sum() / norm);
    if (degree % 2 == 1) out.add_residuals(residuals);
    if (degree == 3) return;
    const float centre = (scaled * current.square()).sum() / norm;
    previous = (scaled - centre) * current - previous * (norm / previous_norm);
    previous.swap(current);
    previous_norm = norm;
  }
}

// Cuts the points into pieces of step each, and joins the ends of each piece by a line.
struct Chords {
  Chords(const Points& points, uint32_t step) {
    // A store may run into the next piece, which then overwrites it.
    for (uint32_t first = 0; first < points.size; first += step) {
      const uint32_t last = std::min(first + step, kMaxSampleKeys - 1);
      const float scale = 1 / std::max(points.x[last] - points.x[first], 1.0F);
      const float rise = points.y[last] - points.y[first];
      for (uint32_t at = first; at < std::min(first + step, points.size); at += 4) {
        const uint32_t i = at;
        if (i + 4 > kMaxSampleKeys) {
          for (uint32_t j = i; j < kMaxSampleKeys; ++j) {
            fractions[j] = (points.x[j] - points.x[first]) * scale;
            residuals[j] = points.y[j] - points.y[first] - fractions[j] * rise;
          }
          break;
        }
        const Eigen::Array4f t = (Eigen::Array4f::Map(&points.x[i]) - points.x[first]) * scale;
        fractions.segment<4>(i) = t;
        residuals.segment<4>(i) = Eigen::Array4f::Map(&points.y[i]) - points.y[first] - t * rise;
      }
    }
  }

  Column fractions = Column::Zero();
  Column residuals = Column::Zero();
};

void add_pieces(const Points& points, FeatureWriter& out) {
  for (const uint32_t pieces : {64, 32, 16, 8, 4}) {
    const uint32_t step = std::max((points.size + pieces - 2) / pieces, 1U);
    Chords chords(points, step);
    out.add_residuals(chords.residuals);
    if (pieces != 8) continue;
    const Column arches = chords.fractions * (1 - chords.fractions) * out.mask();
    for (uint32_t first = 0; first < points.size; first += step) {
      const uint32_t length = std::min(step, points.size - first);
      const auto arch = arches.segment(first, length);
      auto residuals = chords.residuals.segment(first, length);
      residuals -= arch * ((arch * residuals).sum() / (arch.square().sum() + 1e-4F));
    }
    out.add_residuals(chords.residuals);
  }
}

}  // namespace

Features node_features(const Points& points) noexcept {
  const auto x = Column::MapAligned(points.x.data());
  const Column scaled = (x - x[0]) / std::max(points.x.back() - x[0], 1.0F);
  FeatureWriter out(points);
  add_meta_features(points, scaled, out);
  const auto size = static_cast<float>(points.size);
  out.add(static_cast<float>(points.distinct) / size);
  const float mean_first = (Column::MapAligned(points.y.data()) * out.mask()).sum() / size;
  out.add_log(1 + std::max(points.last_position / 2 - mean_first, 0.0F));
  add_polynomials(points, scaled, out);
  add_pieces(points, out);
  return out.features();
}

}  // namespace alix
