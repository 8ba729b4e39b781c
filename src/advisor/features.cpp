#include "advisor/features.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "advisor/meta_features.h"
#include "model/broken_line.h"
#include "model/rough_log.h"

namespace alix {
namespace {

// All of Points' slots. Those past its size repeat the last point, and are masked out of sums.
using Column = Eigen::Array<float, kMaxSampleKeys, 1>;

template <int kSize>
Eigen::Array<float, kSize, 1> logs_of(Eigen::Array<float, kSize, 1> values) {
  for (int i = 0; i < kSize; ++i) values.data()[i] = rough_log2(values.data()[i]);
  return values;
}

class FeatureWriter {
 public:
  explicit FeatureWriter(const Points& points) : share_(1 / static_cast<float>(points.size)) {
    mask_.head(points.size) = 1;
  }

  const Features& features() const { return features_; }
  const Column& mask() const { return mask_; }

  void add(double value) { features_[count_++] = static_cast<float>(value); }
  void add_log(double value) { add(rough_log2(static_cast<float>(value))); }

  void add_residuals(const Column& residuals) {
    const Column distances = residuals.abs() * mask_;
    add_log(1 + distances.sum() * share_);
    // One logarithm serves the product of four.
    const auto quarters = Eigen::Array<float, kMaxSampleKeys / 4, 4>::Map(distances.data()) + 1;
    add(logs_of(quarters.rowwise().prod().eval()).sum() * share_);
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

// Projects the positions on ever more terms, made orthogonal by the Gram-Schmidt process.
void add_curves(const Points& points, const Column& scaled, FeatureWriter& out) {
  std::array<Column, 6> terms;
  Column residuals = Column::MapAligned(points.y.data());
  size_t count = 0;
  const auto project = [&](const auto& values) {
    Column& term = terms[count] = values * out.mask();
    for (size_t i = 0; i < count; ++i) term -= terms[i] * (terms[i] * term).sum();
    term *= 1 / std::sqrt(term.square().sum() + 1e-7F);
    residuals -= term * (term * residuals).sum();
    ++count;
  };
  const Column centred = 2 * scaled - 1;
  project(Column::Ones());
  project(centred);
  out.add_residuals(residuals);
  project(centred.square());
  project(centred.cube());
  out.add_residuals(residuals);
  project(scaled.sqrt());
  project(logs_of(Column(scaled + 0x1p-12F)));
  out.add_residuals(residuals);
}

// Joins every step-th point by straight lines.
struct Chords {
  [[gnu::always_inline]] Chords(const Points& points, uint32_t size, uint32_t step) {
    for (uint32_t first = 0; first < size; first += step) {
      const uint32_t end = std::min(first + step, size);
      const uint32_t last = std::min(end, size - 1);
      const float scale = 1 / std::max(points.x[last] - points.x[first], 1.0F);
      const float rise = points.y[last] - points.y[first];
      for (size_t i = first; i < end; ++i) {
        fractions.data()[i] = (points.x[i] - points.x[first]) * scale;
        residuals.data()[i] = points.y[i] - points.y[first] - fractions.data()[i] * rise;
      }
    }
  }

  Column fractions = Column::Zero();
  Column residuals = Column::Zero();
};

[[gnu::always_inline]] inline void add_even_pieces(const Points& points, uint32_t size,
                                                   FeatureWriter& out) {
  const auto step_for = [&](uint32_t pieces) { return std::max((size + pieces - 2) / pieces, 1U); };
  out.add_residuals(Chords(points, size, 2).residuals);
  out.add_residuals(Chords(points, size, step_for(32)).residuals);
  const uint32_t step = step_for(8);
  Chords chords(points, size, step);
  out.add_residuals(chords.residuals);
  const Column arches = chords.fractions * (1 - chords.fractions);
  for (uint32_t first = 0; first < size; first += step) {
    const uint32_t length = std::min(step, size - first);
    const auto arch = arches.segment(first, length);
    auto residuals = chords.residuals.segment(first, length);
    residuals -= arch * ((arch * residuals).sum() / (arch.square().sum() + 1e-4F));
  }
  out.add_residuals(chords.residuals);
}

void add_placed_pieces(const Points& points, FeatureWriter& out) {
  BrokenLine line(points);
  for (const uint32_t pieces : {3, 4, 6, 8}) {
    line.refine(pieces);
    out.add_residuals(Column::MapAligned(line.distances().data()));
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
  add_curves(points, scaled, out);
  // With a constant size the loops of the usual, full sample become vector code.
  if (points.size == kMaxSampleKeys) {
    add_even_pieces(points, kMaxSampleKeys, out);
  } else {
    add_even_pieces(points, points.size, out);
  }
  add_placed_pieces(points, out);
  return out.features();
}

}  // namespace alix
