// Trains the meta-learner: minibatch Adam on categorical cross-entropy.
#pragma once

#include <Eigen/Core>
#include <array>
#include <ostream>
#include <vector>

#include "advisor/network.h"
#include "knowledge.h"

namespace alix {

struct Schedule {
  uint64_t seed;
  size_t batches;
  Eigen::Index width = kHiddenWidth;
  size_t features = kFeatureCount;  // the network sees only this many, from the first
  bool shows_progress = true;       // on stderr
};

class Learner {
 public:
  // Trains on the records, each time under newly drawn weights.
  Learner(const Records& records, const Schedule& schedule);

  // The share of the records' weight_grid() winners that the network names.
  double accuracy(const Records& records) const;

  // The initialiser of Parameters in advisor/network.cpp.
  void write_parameters(std::ostream& out) const;

 private:
  // A column an example. A layer's last column holds its biases.
  using Matrix = Eigen::MatrixXf;
  static constexpr size_t kLayers = 3;
  using Activations = std::array<Matrix, kLayers + 1>;

  void standardise(const Records& records, Draws& draws);
  void forward(Activations& activations) const;
  void descend(const Activations& activations, Matrix delta, float rate);

  Eigen::ArrayXf means_;
  Eigen::ArrayXf scales_;
  std::array<Matrix, kLayers> layers_;
  std::array<Eigen::ArrayXXf, kLayers> momenta_;
  std::array<Eigen::ArrayXXf, kLayers> variances_;
};

}  // namespace alix
