#include "learner.h"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numbers>
#include <stdexcept>

namespace alix {
namespace {

constexpr Eigen::Index kBatch = 256;
constexpr float kPeakRate = 0.006F;
constexpr float kWeightDecay = 0.004F;
// Targets are a softmax of the scores at this temperature, so that a near tie costs little.
constexpr float kTemperature = 0.004F;

// Uniform over the simplex, with extra draws on its edges and at the triples people type.
Weights draw_weights(Draws& draws) {
  if (draws.chance(0.3)) return weight_grid()[draws.below(kGridSize)];
  if (draws.chance(0.05)) return weight_grid().back();
  const auto weight = [&] { return draws.chance(0.05) ? 1e-9 : draws.exponential(); };
  return normalized({weight(), weight(), weight()});
}

Eigen::Vector<float, kInputCount> inputs_of(const Record& record, const Weights& weights) {
  return Eigen::Vector<float, kInputCount>(network_inputs(record.features, weights).data());
}

Eigen::Vector<float, kFamilyCount> targets_of(const Record& record, const Weights& weights) {
  PerFamily logits;
  for (size_t i = 0; i < kFamilyCount; ++i) {
    // The nudge breaks exact ties as rank_order() does.
    const double nudge = record.criteria[i].size * 1e-5;
    logits[i] = static_cast<float>(score(record.criteria[i], record.criteria, weights) - nudge) /
                kTemperature;
  }
  return Eigen::Vector<float, kFamilyCount>(softmax(logits).data());
}

// A short warm-up, then half a cosine.
float learning_rate(double progress) {
  return kPeakRate * static_cast<float>(std::min(progress * 50, 1.0) *
                                        (1 + std::cos(std::numbers::pi * progress)) / 2);
}

template <typename Values>
void write_array(std::ostream& out, const Values& values) {
  constexpr int kPerLine = 10;
  int count = 0;
  out << '{';
  for (const float value : values.reshaped()) {
    out << value << (++count % kPerLine == 0 ? ",\n" : ",");
  }
  out << "},\n";
}

}  // namespace

Learner::Learner(const Records& records, const Schedule& schedule) {
  if (records.empty()) throw std::runtime_error("no key sets to train on");
  Draws draws(schedule.seed, 0);
  standardise(records, draws);
  scales_.head(kFeatureCount).tail(static_cast<Eigen::Index>(kFeatureCount - schedule.features)) =
      0;
  const std::array<Eigen::Index, kLayers + 1> widths{kInputCount, schedule.width, schedule.width,
                                                     kFamilyCount};
  for (size_t i = 0; i < kLayers; ++i) {
    layers_[i] = Matrix::NullaryExpr(widths[i + 1], widths[i] + 1, [&] {
      return static_cast<float>(draws.normal() / std::sqrt(widths[i]));
    });
    momenta_[i] = variances_[i] = Eigen::ArrayXXf::Zero(widths[i + 1], widths[i] + 1);
  }

  Activations activations{Matrix(kInputCount, kBatch)};
  Matrix targets(kFamilyCount, kBatch);
  const size_t period = std::max<size_t>(schedule.batches / 10, 1);
  std::vector<Record> chosen(kBatch);
  double loss = 0;
  for (size_t batch = 1; batch <= schedule.batches; ++batch) {
    // Copying first lets the cache misses overlap.
    for (Record& record : chosen) record = *records[draws.below(records.size())];
    for (Eigen::Index i = 0; i < kBatch; ++i) {
      const Weights weights = draw_weights(draws);
      activations[0].col(i) = inputs_of(chosen[i], weights);
      targets.col(i) = targets_of(chosen[i], weights);
    }
    forward(activations);
    loss -= (targets.array() * activations.back().array().log()).sum() / kBatch;
    const double progress = static_cast<double>(batch) / static_cast<double>(schedule.batches);
    descend(activations, (activations.back() - targets) / kBatch, learning_rate(progress));
    if (schedule.shows_progress && batch % period == 0) {
      std::cerr << "trained " << batch << " of " << schedule.batches << " batches, loss "
                << loss / static_cast<double>(period) << '\n';
      loss = 0;
    }
  }
}

void Learner::standardise(const Records& records, Draws& draws) {
  Eigen::ArrayXXd inputs(kInputCount, records.size());
  for (Eigen::Index i = 0; i < inputs.cols(); ++i) {
    inputs.col(i) = inputs_of(*records[i], draw_weights(draws)).cast<double>();
  }
  const Eigen::ArrayXd means = inputs.rowwise().mean();
  means_ = means.cast<float>();
  scales_ = ((inputs.colwise() - means).square().rowwise().mean() + 1e-9).rsqrt().cast<float>();
}

// Takes raw inputs in activations[0], and leaves probabilities in the last.
void Learner::forward(Activations& activations) const {
  activations[0] = (activations[0].array().colwise() - means_).colwise() * scales_;
  for (size_t i = 0; i < kLayers; ++i) {
    Matrix& out = activations[i + 1];
    out.noalias() = layers_[i].leftCols(activations[i].rows()) * activations[i];
    out.colwise() += layers_[i].rightCols<1>().col(0);
    if (i == 0) out = out.array().tanh();
    if (i == 1) out = out.cwiseMax(0.0F);
  }
  for (auto column : activations.back().colwise()) {
    PerFamily logits;
    std::copy(column.begin(), column.end(), logits.begin());
    column = Eigen::Vector<float, kFamilyCount>(softmax(logits).data());
  }
}

// delta is the loss's gradient at the logits.
void Learner::descend(const Activations& activations, Matrix delta, float rate) {
  for (size_t i = kLayers; i-- > 0;) {
    const Matrix& in = activations[i];
    Matrix gradient(layers_[i].rows(), layers_[i].cols());
    gradient.leftCols(in.rows()).noalias() = delta * in.transpose();
    gradient.rightCols<1>().noalias() = delta * Eigen::VectorXf::Ones(kBatch);
    if (i > 0) delta = layers_[i].leftCols(in.rows()).transpose() * delta;
    if (i == 2) delta.array() *= (in.array() * 0x1p40F).min(1.0F);
    if (i == 1) delta.array() *= 1 - in.array().square();

    // The small constants keep the averages of idle units clear of slow subnormal numbers.
    momenta_[i] = 0.9F * momenta_[i] + 0.1F * gradient.array() + 1e-20F;
    variances_[i] = 0.99F * variances_[i] + 0.01F * gradient.array().square() + 1e-16F;
    layers_[i].array() -=
        rate * (momenta_[i] / variances_[i].sqrt() + kWeightDecay * layers_[i].array());
  }
}

double Learner::accuracy(const Records& records) const {
  Activations activations{Matrix(kInputCount, kGridSize)};
  size_t named = 0;
  for (const Record* record : records) {
    for (size_t i = 0; i < kGridSize; ++i) {
      activations[0].col(static_cast<Eigen::Index>(i)) = inputs_of(*record, weight_grid()[i]);
    }
    forward(activations);
    for (size_t i = 0; i < kGridSize; ++i) {
      int advised = 0;
      activations.back().col(static_cast<Eigen::Index>(i)).maxCoeff(&advised);
      named += static_cast<Family>(advised) == record->winners[i] ? 1 : 0;
    }
  }
  return static_cast<double>(named) / static_cast<double>(records.size() * kGridSize);
}

void Learner::write_parameters(std::ostream& out) const {
  out << "// The meta-learner's parameters. Generated by `make advisor`: do not edit.\n";
  out.precision(5);
  write_array(out, means_);
  write_array(out, scales_);
  for (const Matrix& layer : layers_) {
    out << '{';
    write_array(out, layer.leftCols(layer.cols() - 1));
    write_array(out, layer.rightCols<1>());
    out << "},\n";
  }
}

}  // namespace alix
