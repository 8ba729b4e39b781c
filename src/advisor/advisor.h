// Chooses and fits a node's model under the user's preferences.
#pragma once

#include <cstdint>

#include "model/model.h"

namespace alix {

// Non-negative, finite and not all zero. Only the proportions matter.
struct Weights {
  double accuracy = 1;
  double size = 1;
  double speed = 1;
};

enum class Selection : uint8_t { kAdvised, kExhaustive, kForced };

struct Preference {
  Weights weights;
  Selection selection = Selection::kAdvised;
  Family forced = Family::kLinear;
};

// Deterministic, and defined for any sample, an empty one too. Neither allocates nor throws.
Model choose_model(const Sample& sample, const Preference& preference) noexcept;

}  // namespace alix
