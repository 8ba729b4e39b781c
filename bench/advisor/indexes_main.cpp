// Turns the CSV of measure-indexes into indexes.md and its picture: the thesis's Table 9 for alix.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <sstream>

#include "advisor/network.h"
#include "advisor/ranking.h"
#include "key_sets.h"
#include "output.h"
#include "program.h"

namespace alix {
namespace {

struct Build {
  std::string column;
  std::string label;
  double rows = 0;
  double nodes = 0;
  double families = 0;
  double model_bytes = 0;
  double index_bytes = 0;
  double mean_error = 0;
  double lookup_ns = 0;
  double build_ms = 0;

  Criteria criteria() const { return {1 / (1 + mean_error), model_bytes, lookup_ns}; }
};
// One column's builds. The first is the base model.
using Builds = std::vector<Build>;

std::vector<Builds> read_columns(const std::string& path) {
  std::ifstream file(path);
  std::vector<Builds> columns;
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    Build build;
    std::getline(fields, build.column, ',') >> build.rows;
    std::getline(fields.ignore(), build.label, ',');
    for (double* number : {&build.nodes, &build.families, &build.model_bytes, &build.index_bytes,
                           &build.mean_error, &build.lookup_ns, &build.build_ms}) {
      if (!(fields >> *number)) throw std::runtime_error("damaged measurements: " + line);
      fields.ignore();
    }
    if (columns.empty() || build.label == columns[0][0].label) columns.emplace_back();
    columns.back().push_back(build);
  }
  if (columns.empty()) throw std::runtime_error("no measurements in " + path);
  return columns;
}

const Build& labelled(const Builds& builds, std::string_view label) {
  const auto found = std::ranges::find(builds, label, &Build::label);
  if (found == builds.end()) throw std::runtime_error("no build " + std::string(label));
  return *found;
}

// Features and inference for one full sample. The median over many different ones, each met once.
double advice_microseconds() {
  std::vector<double> times;
  std::array<Key, kMaxSampleKeys> buffer{};
  for (uint64_t index = 0; times.size() < 2000; ++index) {
    const Sample sample = take_sample(synthetic_key_set(2, index).keys, buffer);
    if (sample.count < kMaxSampleKeys) continue;
    const auto start = std::chrono::steady_clock::now();
    network_logits(node_features(Points(sample)), {});
    const auto spent = std::chrono::steady_clock::now() - start;
    times.push_back(std::chrono::duration<double, std::micro>(spent).count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

struct Measure {
  std::string name;
  double Build::*field;
  int places;
  std::vector<double> ticks;
};

const std::vector<Measure>& measures() {
  static const std::vector<Measure> kAll{
      {"Model bytes", &Build::model_bytes, 0, {0, 5, 10, 15, 20}},
      {"Index bytes", &Build::index_bytes, 0, {0, 0.5, 1, 1.5}},
      {"Mean error", &Build::mean_error, 1, {0, 0.5, 1, 1.5}},
      {"Lookup, ns", &Build::lookup_ns, 0, {0, 0.5, 1, 1.5}},
      {"Build, ms", &Build::build_ms, 0, {0, 0.5, 1, 1.5}}};
  return kAll;
}

Cells with_measures(Cells cells) {
  for (const Measure& measure : measures()) cells.push_back(measure.name);
  return cells;
}

// The geometric mean over the columns. A column that the base model fits exactly counts as 1.
double ratio_to_base(const std::vector<Builds>& columns, const std::string& label,
                     const Measure& measure) {
  double logs = 0;
  for (const Builds& builds : columns) {
    logs += std::log(std::max(labelled(builds, label).*measure.field, 0.01) /
                     std::max(builds[0].*measure.field, 0.01));
  }
  return std::exp(logs / static_cast<double>(columns.size()));
}

void write_ratios(const std::vector<Builds>& columns, const std::filesystem::path& picture_path,
                  std::ostream& out) {
  out << "\n## Against the base model\n\nGeometric means over the columns.\n";
  write_head(out, with_measures({"Configuration"}));
  for (const Build& build : columns[0]) {
    Cells cells{build.label};
    for (const Measure& measure : measures()) {
      cells.push_back(fixed(ratio_to_base(columns, build.label, measure), 2));
    }
    write_row(out, cells);
  }

  const auto count = static_cast<double>(columns[0].size());
  Picture picture({960, 100 + 20 * count}, "Each configuration as a multiple of the base model");
  Spot corner(110, 46);
  for (const Measure& measure : measures()) {
    const Chart chart(picture, corner, {140, 20 * count},
                      {measure.name.substr(0, measure.name.find(',')), measure.ticks},
                      {"", {0, count}});
    double row = count - 0.5;
    for (const Build& build : columns[0]) {
      const Spot foot = chart.at(0, row);
      const double ratio = ratio_to_base(columns, build.label, measure);
      const Spot tip = chart.at(std::min(ratio, measure.ticks.back()), row--);
      const bool fixed_family = std::ranges::count(kFamilyNames, build.label) > 0;
      picture.box(foot - Spot(0, 7), tip - foot + Spot(0, 14),
                  fixed_family || &build == columns[0].data() ? "#999" : "#0072b2");
      if (&measure == measures().data()) picture.text(foot - Spot(8, 0), build.label, "end");
    }
    picture.line(chart.at(1, 0), chart.at(1, count), "#222");
    corner.x() += 170;
  }
  picture.save(picture_path);
  out << "\n![The same ratios as bars](" << picture_path.filename().string() << ")\n";
}

// Scores whole indexes as the ranking scores models, but on what was measured.
void write_scores(const std::vector<Builds>& columns, std::ostream& out) {
  const std::vector<std::pair<std::string, Weights>> preferences{{"equal", normalized({})},
                                                                 {"accuracy 0.8", {0.8, 0.1, 0.1}},
                                                                 {"size 0.8", {0.1, 0.8, 0.1}},
                                                                 {"speed 0.8", {0.1, 0.1, 0.8}}};
  const Cells head = with_families({"Weights", "auto", "base model"});
  out << "\n## Weighted scores\n\nThe ranking's weighted sum, of each index's measured error, "
         "model "
      << "bytes and lookup time. Means over\nthe columns.\n";
  write_head(out, head);
  Eigen::ArrayXXd scores = Eigen::ArrayXXd::Zero(5, static_cast<Eigen::Index>(head.size()) - 1);
  for (int row = 0; row < 4; ++row) {
    const auto& [label, weights] = preferences[row];
    for (const Builds& builds : columns) {
      std::vector<Criteria> rivals{labelled(builds, label).criteria()};
      for (size_t i = 2; i < head.size(); ++i)
        rivals.push_back(labelled(builds, head[i]).criteria());
      for (int i = 0; i < scores.cols(); ++i) scores(row, i) += score(rivals[i], rivals, weights);
    }
  }
  scores /= static_cast<double>(columns.size());
  scores.row(4) = scores.topRows(4).colwise().mean();
  for (int row = 0; row < 5; ++row) {
    Cells cells{row < 4 ? preferences[row].first : "**mean**"};
    for (const double value : scores.row(row)) cells.push_back(fixed(value, 3));
    write_row(out, cells);
  }
}

void write_column(const Builds& builds, double advice_us, std::ostream& out) {
  const Build& equal = labelled(builds, "equal");
  out << "\n## " << equal.column << "\n\n"
      << fixed(equal.rows, 0) << " rows. At equal weights, features and advice for "
      << fixed(equal.nodes, 0) << " nodes are "
      << percent(equal.nodes * advice_us / 1e3 / equal.build_ms) << " of the build.\n";
  write_head(out, with_measures({"Configuration", "Families"}));
  for (const Build& build : builds) {
    Cells cells{build.label, fixed(build.families, 0)};
    for (const Measure& measure : measures()) {
      cells.push_back(fixed(build.*measure.field, measure.places));
    }
    write_row(out, cells);
  }
}

void evaluate_indexes(const Arguments& arguments) {
  const std::vector<Builds> columns = read_columns(arguments[0]);
  const std::filesystem::path directory = arguments[1];
  const double advice_us = advice_microseconds();
  std::ostringstream out;
  out << "# The advisor, index by index\n\nGenerated by `make evaluate`, from real CREATE INDEX "
      << "statements; `bench/advisor/indexes.sql` has each\nconfiguration's options. A lookup is "
      << "one index-only probe of a nested loop, the executor's work\nincluded. Times are the best "
      << "of three builds and six passes. Features and advice, timed apart, take\n"
      << fixed(advice_us, 1) << " microseconds a node.\n";
  write_ratios(columns, directory / "indexes.svg", out);
  write_scores(columns, out);
  for (const Builds& builds : columns) write_column(builds, advice_us, out);
  save_text(directory / "indexes.md", out.str());
}

}  // namespace
}  // namespace alix

int main(int argc, char** argv) {
  return alix::run_program({argv, argv + argc}, 2, "INDEXES.csv OUT_DIRECTORY",
                           alix::evaluate_indexes);
}
