#include "access/options.h"

#include "codec/dispatch.h"
#include "storage/cache.h"

extern "C" {
#include "access/reloptions.h"
#include "utils/guc.h"
}

namespace alix {
namespace {

constexpr std::array<const char*, 6> kWeightNames{"accuracy_weight",  "size_weight",
                                                  "speed_weight",     "root_accuracy_weight",
                                                  "root_size_weight", "root_speed_weight"};
constexpr const char* kWeightRule = "Weights are finite, not negative, and not all zero.";

// A `model` parameter is a Family, or one of these.
constexpr int kAuto = kFamilyCount;
constexpr int kExhaustive = kAuto + 1;
constexpr int kInherited = kAuto + 2;

// As the server parses them. Weights are text, so that we can say what is wrong with a bad one.
struct RawOptions {
  int32 length;
  std::array<int, kWeightNames.size()> weights;  // Offsets of the text, or 0.
  int model;
  int root_model;
  int fillfactor;
  int max_node_entries;
};

struct Options {
  int32 length;
  NodePolicy policy;
};

relopt_kind option_kind;

std::optional<double> given_weight(const RawOptions& raw, size_t index, bool validate) {
  if (raw.weights[index] == 0) return std::nullopt;
  const char* text = reinterpret_cast<const char*>(&raw) + raw.weights[index];
  double weight = 0;
  if (parse_real(text, &weight, 0, nullptr) && std::isfinite(weight) && weight >= 0) return weight;
  if (!validate) return std::nullopt;
  ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                  errmsg("invalid value for option \"%s\": %s", kWeightNames[index], text),
                  errdetail_internal("%s", kWeightRule)));
}

// Weights that are left out share what the given ones leave of 1.
Weights resolve_weights(const RawOptions& raw, size_t first, const Weights& otherwise,
                        bool validate) {
  std::array<std::optional<double>, 3> given;
  double sum = 0;
  int omitted = 0;
  for (size_t i = 0; i < given.size(); ++i) {
    given[i] = given_weight(raw, first + i, validate);
    sum += given[i].value_or(0);
    omitted += given[i] ? 0 : 1;
  }
  if (omitted == 3) return otherwise;
  const double share = std::max(1 - sum, 0.0) / std::max(omitted, 1);
  const Weights weights{given[0].value_or(share), given[1].value_or(share),
                        given[2].value_or(share)};
  if (validate) require_valid(weights);
  const double largest = std::max({weights.accuracy, weights.size, weights.speed});
  if (largest == 0) return otherwise;
  return {weights.accuracy / largest, weights.size / largest, weights.speed / largest};
}

Preference preference_for(int model, const Weights& weights) {
  if (model == kAuto) return {weights, Selection::kAdvised};
  if (model == kExhaustive) return {weights, Selection::kExhaustive};
  return {weights, Selection::kForced, static_cast<Family>(model)};
}

}  // namespace

void require_valid(const Weights& weights) {
  const std::array all{weights.accuracy, weights.size, weights.speed};
  if (std::ranges::all_of(all,
                          [](double weight) { return std::isfinite(weight) && weight >= 0; }) &&
      std::ranges::max(all) > 0) {
    return;
  }
  ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                  errmsg("invalid weights: accuracy %g, size %g, speed %g", all[0], all[1], all[2]),
                  errdetail_internal("%s", kWeightRule)));
}

void register_options() {
  static std::array<relopt_enum_elt_def, kFamilyCount + 3> models{};
  for (size_t family = 0; family < kFamilyCount; ++family) {
    models[family] = {kFamilyNames[family].data(), static_cast<int>(family)};
  }
  models[kAuto] = {"auto", kAuto};
  models[kExhaustive] = {"exhaustive", kExhaustive};
  constexpr const char* kModelRule =
      R"(Valid values are "auto", "exhaustive", "linear", "multivariate", "neural", "knn", )"
      R"("isotonic" and "spline".)";

  // No parameter affects how existing pages are read.
  constexpr LOCKMODE kLock = ShareUpdateExclusiveLock;
  option_kind = add_reloption_kind();
  for (const char* name : kWeightNames) {
    add_string_reloption(option_kind, name, "Weight in the choice of models", nullptr, nullptr,
                         kLock);
  }
  add_enum_reloption(option_kind, "model", "Model family", models.data(), kAuto, kModelRule, kLock);
  add_enum_reloption(option_kind, "root_model", "Model family above the leaves", models.data(),
                     kInherited, kModelRule, kLock);
  add_int_reloption(option_kind, "fillfactor", "How full a build packs leaves, in percent",
                    static_cast<int>(NodePolicy{}.fill_percent), 10, 100, kLock);
  add_int_reloption(option_kind, "max_node_entries", "Most entries or children in a node",
                    INT16_MAX, 8, INT16_MAX, kLock);

  DefineCustomIntVariable("alix.cache_size",
                          "Sets the memory for a connection's copies of inner nodes.", nullptr,
                          &cache_kilobytes, cache_kilobytes, 0, 64 * 1024 * 1024, PGC_USERSET,
                          GUC_UNIT_KB, nullptr, nullptr, nullptr);
  DefineCustomBoolVariable("alix.vector_dispatch",
                           "Uses the processor's widest vector instructions.", nullptr,
                           &vector_dispatch, true, PGC_USERSET, 0, nullptr, nullptr, nullptr);
  MarkGUCPrefixReserved("alix");
}

bytea* parse_options(Datum options, bool validate) {
  std::array<relopt_parse_elt, kWeightNames.size() + 4> table{};
  size_t rows = 0;
  const auto add = [&](const char* name, relopt_type type, size_t offset) {
    table[rows].optname = name;
    table[rows].opttype = type;
    table[rows++].offset = static_cast<int>(offset);
  };
  for (size_t i = 0; i < kWeightNames.size(); ++i) {
    add(kWeightNames[i], RELOPT_TYPE_STRING, offsetof(RawOptions, weights) + i * sizeof(int));
  }
  add("model", RELOPT_TYPE_ENUM, offsetof(RawOptions, model));
  add("root_model", RELOPT_TYPE_ENUM, offsetof(RawOptions, root_model));
  add("fillfactor", RELOPT_TYPE_INT, offsetof(RawOptions, fillfactor));
  add("max_node_entries", RELOPT_TYPE_INT, offsetof(RawOptions, max_node_entries));
  auto* raw = static_cast<RawOptions*>(build_reloptions(
      options, validate, option_kind, sizeof(RawOptions), table.data(), table.size()));

  auto* parsed = make<Options>();
  SET_VARSIZE(parsed, sizeof(Options));
  NodePolicy& policy = parsed->policy;
  policy.leaf = preference_for(raw->model, resolve_weights(*raw, 0, {}, validate));
  policy.inner = preference_for(raw->root_model == kInherited ? raw->model : raw->root_model,
                                resolve_weights(*raw, 3, policy.leaf.weights, validate));
  policy.fill_percent = raw->fillfactor;
  policy.max_items = raw->max_node_entries;
  pfree(raw);
  return reinterpret_cast<bytea*>(parsed);
}

NodePolicy policy_of(Relation index) {
  const auto* options = reinterpret_cast<const Options*>(index->rd_options);
  NodePolicy policy = options != nullptr ? options->policy : NodePolicy{};
  policy.kind = kind_of(type_of(index));
  return policy;
}

}  // namespace alix
