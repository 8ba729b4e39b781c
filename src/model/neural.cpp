// A network of one input, four hard-sigmoid neurons and one output, trained by backpropagation.
//
// Layout, 60 bytes: u64 base, f32 starts[4], f32 slopes[4], f32 heights[4], f32 bias. The output is
// bias + sum(heights * clamp((offset - starts) * slopes, 0, 1)).
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <limits>

#include "model/families.h"

namespace alix {
namespace {

#ifndef NEURONS
#define NEURONS 4
#endif
#ifndef EPOCHS
#define EPOCHS 16
#endif
constexpr int kNeurons = NEURONS;
constexpr int kEpochs = EPOCHS;
constexpr uint32_t kSize = sizeof(Key) + (3 * kNeurons + 1) * sizeof(float);

using Layer = Eigen::Array<float, kNeurons, 1>;
using Stored = std::array<float, kNeurons>;

// A row a neuron. Training moves the two ends of its ramp, which keeps the steps independent of
// the keys' scale. The output's bias is the sum of the last column.
enum Column { kStart, kEnd, kHeight, kBias, kColumns };
using Parameters = Eigen::Array<float, kNeurons, kColumns>;

Layer slopes_of(const Parameters& net) {
  return (net.col(kEnd) - net.col(kStart)).max(0.5F).inverse();
}

Layer activate(float offset, const Layer& starts, const Layer& slopes) {
  return ((offset - starts) * slopes).max(0.0F).min(1.0F);
}

// Each neuron starts on an equal share of the points. Its width comes from the middle half of
// them, so that a gap or an outlier at either end does not stretch it.
Parameters initial_parameters(const Points& points) {
  const auto x_at = [&](int quarter) {
    return points.x[(quarter * (points.size - 1) + 2 * kNeurons) / (4 * kNeurons)];
  };
  Parameters net;
  for (int i = 0; i < kNeurons; ++i) {
    const float margin = (x_at(4 * i + 3) - x_at(4 * i + 1)) / 2;
    net(i, kStart) = std::max(x_at(4 * i), x_at(4 * i + 1) - 2 * margin);
    net(i, kEnd) = std::min(x_at(4 * i + 4), x_at(4 * i + 3) + 2 * margin);
  }
  net.col(kHeight) = points.last_position / kNeurons;
  net.col(kBias) = 0;
  return net;
}

// One pass forward and back. Returns the summed absolute error, and its gradient up to a positive
// factor for each parameter.
float backpropagate(const Points& points, const Parameters& net, Parameters& gradient) {
  using Batch = Eigen::Array<float, Eigen::Dynamic, 1, 0, kMaxSampleKeys>;
  const auto x = Eigen::ArrayXf::MapAligned(points.x.data(), points.size);
  const Layer slopes = slopes_of(net);
  std::array<Batch, kNeurons> outputs;
  Batch error = net.col(kBias).sum() - Eigen::ArrayXf::MapAligned(points.y.data(), points.size);
  for (int i = 0; i < kNeurons; ++i) {
    outputs[i] = ((x - net(i, kStart)) * slopes(i)).max(0.0F).min(1.0F);
    error += net(i, kHeight) * outputs[i];
  }
  const float loss = error.abs().sum();
  error = error.max(-1.0F).min(1.0F);
  gradient.col(kBias) = error.sum();
  for (int i = 0; i < kNeurons; ++i) {
    // The error where the neuron is not saturated, and zero elsewhere.
    const Batch live = error * (outputs[i] * (1 - outputs[i]) * 0x1p20F).min(1.0F);
    gradient(i, kEnd) = -(live * outputs[i]).sum();
    gradient(i, kStart) = -live.sum() - gradient(i, kEnd);
    gradient(i, kHeight) = (error * outputs[i]).sum();
  }
  return loss;
}

// Resilient backpropagation: a parameter's step grows while its gradient keeps its sign, and
// halves when the sign turns. It needs far fewer epochs than a fixed learning rate.
Parameters train(const Points& points) {
  Parameters net = initial_parameters(points);
  Parameters steps;
  steps.col(kStart) = steps.col(kEnd) = (net.col(kEnd) - net.col(kStart)) * 0.05F;
  steps.col(kHeight) = net.col(kHeight) * 0.02F;
  steps.col(kBias) = steps.col(kHeight) / kNeurons;

  Parameters best = net;
  float best_loss = std::numeric_limits<float>::max();
  Parameters previous = Parameters::Zero();
  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    Parameters gradient;
    const float loss = backpropagate(points, net, gradient);
    if (loss < best_loss) {
      best_loss = loss;
      best = net;
    }
    const Parameters signs = (gradient * 0x1p20F).max(-1.0F).min(1.0F);
    const Parameters agreement = signs * previous;
    steps *= 1 + 0.2F * agreement.max(0.0F) + 0.5F * agreement.min(0.0F);
    net -= signs * steps;
    previous = signs;
  }
  return best;
}

void fit_neural(const Points& points, Model& model) {
  const Parameters net = train(points);
  for (const Layer& layer : {Layer(net.col(kStart)), slopes_of(net), Layer(net.col(kHeight))}) {
    for (const float value : layer) append_field(model, value);
  }
  append_field(model, net.col(kBias).sum());
}

float evaluate_neural(const ModelView& model, float offset) {
  const std::byte* fields = model.bytes + sizeof(Key);
  const auto layer = [&](size_t index) { return Layer(read_field<Stored>(fields, index).data()); };
  return (activate(offset, layer(0), layer(1)) * layer(2)).sum() +
         read_field<float>(fields + 3 * sizeof(Stored));
}

}  // namespace

constinit const FamilyCode kNeuralCode{fit_neural, evaluate_neural, kSize, kSize, 1};

}  // namespace alix
