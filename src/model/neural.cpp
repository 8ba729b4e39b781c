// A network of one input, four hard-sigmoid neurons and one output, trained by backpropagation.
//
// Layout, 60 bytes: u64 base, f32 starts[4], f32 slopes[4], f32 heights[4], f32 bias. The output is
// bias + sum(heights * clamp((offset - starts) * slopes, 0, 1)).
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "model/broken_line.h"
#include "model/families.h"

namespace alix {
namespace {

constexpr int kNeurons = 4;
constexpr int kEpochs = 16;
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

struct Ramp {
  float start;
  float end;
  float height;
};

struct Merger {
  Ramp ramp;
  float cost;  // about the error that it adds, summed over positions
};

// The best single ramp in place of two: one across both, or either alone. The keys of a ramp that
// is dropped land on the flat beside it, which costs less at the ends of the node.
Merger merge(const Ramp& low, const Ramp& high, bool first, bool last) {
  const float height = low.height + high.height;
  const float slope = height / std::max(high.end - low.start, 1.0F);
  const auto miss = [&](const Ramp& ramp) {
    return std::abs(ramp.height - slope * (ramp.end - ramp.start)) * ramp.height;
  };
  return std::min(
      {Merger{{low.start, high.end, height}, miss(low) + miss(high)},
       Merger{{high.start, high.end, height}, low.height * (first ? low.height : height)},
       Merger{{low.start, low.end, height}, high.height * (last ? high.height : height)}},
      [](const Merger& a, const Merger& b) { return a.cost < b.cost; });
}

// Training is short, so the start matters. It is a broken line with two pieces to spare, merged
// down to a ramp a neuron: gaps and outliers then use up none.
Parameters initial_parameters(const Points& points) {
  std::array<Ramp, kNeurons + 2> ramps{};
  BrokenLine line(points);
  line.refine(ramps.size());
  for (size_t i = 0; i < ramps.size(); ++i) {
    const uint32_t low = line.knots()[i];
    const uint32_t high = line.knots()[i + 1];
    ramps[i] = {points.x[low], points.x[high], points.y[high] - points.y[low]};
  }
  for (size_t count = ramps.size(); count > kNeurons; --count) {
    Merger best{{}, std::numeric_limits<float>::infinity()};
    size_t place = 0;
    for (size_t i = 0; i + 1 < count; ++i) {
      const Merger merger = merge(ramps[i], ramps[i + 1], i == 0, i + 2 == count);
      if (merger.cost < best.cost) {
        best = merger;
        place = i;
      }
    }
    std::shift_left(ramps.begin() + place, ramps.end(), 1);
    ramps[place] = best.ramp;
  }
  Parameters net;
  for (int i = 0; i < kNeurons; ++i) net.row(i) << ramps[i].start, ramps[i].end, ramps[i].height, 0;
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
  steps.col(kStart) = steps.col(kEnd) = (net.col(kEnd) - net.col(kStart)) * 0.03F;
  steps.col(kHeight) = net.col(kHeight) * 0.015F;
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
