// What each family's file provides to model.cpp.
#pragma once

#include <cstdint>
#include <cstring>

#include "model/model.h"
#include "model/points.h"

namespace alix {

struct FamilyCode {
  // Appends the family's fields to a model that holds only its base key.
  void (*fit)(const Points& points, Model& model);
  // Reads only the first kMaxModelBytes, whatever they and the size hold.
  float (*evaluate)(const ModelView& model, float offset);
  // The sizes that fit makes: from min_size to max_size in steps of size_step.
  uint32_t min_size;
  uint32_t max_size;
  uint32_t size_step;
};

extern const FamilyCode kLinearCode;
extern const FamilyCode kMultivariateCode;
extern const FamilyCode kNeuralCode;
extern const FamilyCode kKnnCode;
extern const FamilyCode kIsotonicCode;
extern const FamilyCode kSplineCode;

// fit() and measure_errors() for callers that already have the sample's points.
Model fit(Family family, const Points& points) noexcept;
Errors measure_errors(const ModelView& model, const Sample& sample, const Points& points) noexcept;

template <typename Field>
void append_field(Model& model, const Field& field) {
  std::memcpy(model.bytes.data() + model.size, &field, sizeof(Field));
  model.size += sizeof(Field);
}

}  // namespace alix
