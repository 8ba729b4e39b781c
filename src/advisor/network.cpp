#include "advisor/network.h"

#include <Eigen/Core>
#include <algorithm>

#include "advisor/ranking.h"

namespace alix {
namespace {

template <size_t kIn, size_t kOut>
struct Layer {
  using Output = Eigen::Vector<float, kOut>;

  Output operator()(const Eigen::Vector<float, kIn>& input) const {
    Output output = Output::Map(biases.data());
    output.noalias() += Eigen::Matrix<float, kOut, kIn>::Map(weights.data()) * input;
    return output;
  }

  alignas(64) std::array<float, kOut * kIn> weights;  // column-major
  std::array<float, kOut> biases;
};

struct Parameters {
  // Inputs are standardised as (input - mean) * scale.
  Inputs means;
  Inputs scales;
  Layer<kInputCount, kHiddenWidth> first;
  Layer<kHiddenWidth, kHiddenWidth> second;
  Layer<kHiddenWidth, kFamilyCount> last;
};

constexpr Parameters kParameters{
#include "advisor/weights.inc"
};

}  // namespace

PerFamily network_logits(const Features& features, const Weights& weights) noexcept {
  using Column = Eigen::Array<float, kInputCount, 1>;
  const Weights shares = normalized(weights);
  Column inputs;
  inputs << Eigen::Array<float, kFeatureCount, 1>::Map(features.data()),
      Eigen::Array3d(shares.accuracy, shares.size, shares.speed).cast<float>();
  inputs =
      (inputs - Column::Map(kParameters.means.data())) * Column::Map(kParameters.scales.data());

  const auto first = kParameters.first(inputs).array().tanh().eval();
  const auto second = kParameters.second(first).cwiseMax(0.0F).eval();
  PerFamily logits;
  Eigen::Vector<float, kFamilyCount>::Map(logits.data()) = kParameters.last(second);
  return logits;
}

Family likeliest(const PerFamily& logits) noexcept {
  return static_cast<Family>(std::max_element(logits.begin(), logits.end()) - logits.begin());
}

PerFamily softmax(const PerFamily& logits) noexcept {
  PerFamily shares = logits;
  auto column = Eigen::Array<float, kFamilyCount, 1>::Map(shares.data());
  column = (column - column.maxCoeff()).exp();
  column /= column.sum();
  return shares;
}

}  // namespace alix
