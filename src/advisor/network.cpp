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

Inputs network_inputs(const Features& features, const Weights& weights) noexcept {
  const Weights shares = normalized(weights);
  Inputs inputs;
  std::copy(features.begin(), features.end(), inputs.begin());
  inputs[kFeatureCount] = static_cast<float>(shares.accuracy);
  inputs[kFeatureCount + 1] = static_cast<float>(shares.size);
  inputs[kFeatureCount + 2] = static_cast<float>(shares.speed);
  return inputs;
}

PerFamily network_logits(const Features& features, const Weights& weights) noexcept {
  using Column = Eigen::Array<float, kInputCount, 1>;
  Column inputs(network_inputs(features, weights).data());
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
  // The floor keeps the shares clear of slow subnormal numbers.
  column = (column - column.maxCoeff()).max(-20.0F).exp();
  column /= column.sum();
  return shares;
}

}  // namespace alix
