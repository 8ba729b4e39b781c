#include "knowledge.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <stdexcept>

#include "advisor/report.h"

namespace alix {
namespace {

constexpr size_t kProbes = 200;

std::string header() {
  std::string line = "kind,node,split";
  for (const auto name : kFeatureNames) line.append(",").append(name);
  for (const auto family : kFamilyNames) {
    for (const char* name : {"_accuracy", "_size", "_time", "_node_error"}) {
      line.append(",").append(family).append(name);
    }
  }
  for (const Weights& weights : weight_grid()) {
    line += ",best";
    for (const double weight : {weights.accuracy, weights.size, weights.speed}) {
      line.append("_").append(std::to_string(std::lround(100 * weight)));
    }
  }
  return line;
}

// Calls visit with each number of a record, in the order of the header.
template <typename AnyRecord, typename Visit>
void each_number(AnyRecord& record, Visit visit) {
  for (auto& feature : record.features) visit(feature);
  for (size_t i = 0; i < kFamilyCount; ++i) {
    visit(record.criteria[i].accuracy);
    visit(record.criteria[i].size);
    visit(record.criteria[i].time);
    visit(record.node_errors[i]);
  }
}

Record parse_record(std::string_view line) {
  const auto next = [&] {
    const std::string_view field = line.substr(0, line.find(','));
    line.remove_prefix(std::min(field.size() + 1, line.size()));
    return field;
  };
  const auto read = [&](auto& number) {
    const std::string_view field = next();
    if (std::from_chars(field.begin(), field.end(), number).ec != std::errc()) {
      throw std::runtime_error("a row of the meta-knowledge base is damaged");
    }
  };
  Record record;
  record.kind = next();
  record.inner = next() == "inner";
  record.held_out = next() == "test";
  each_number(record, read);
  for (Family& winner : record.winners) {
    size_t number = 0;
    read(number);
    winner = static_cast<Family>(std::min(number, kFamilyCount - 1));
  }
  return record;
}

}  // namespace

const std::array<Weights, kGridSize>& weight_grid() {
  static const auto kGrid = [] {
    std::array<Weights, kGridSize> grid;
    size_t count = 0;
    for (int accuracy = 0; accuracy <= 10; ++accuracy) {
      for (int size = 0; accuracy + size <= 10; ++size) {
        grid[count++] = {accuracy / 10.0, size / 10.0, (10 - accuracy - size) / 10.0};
      }
    }
    grid[count] = normalized({});
    return grid;
  }();
  return kGrid;
}

Records side_of_split(const Knowledge& knowledge, bool held_out) {
  Records records;
  for (const Record& record : knowledge) {
    if (record.held_out == held_out) records.push_back(&record);
  }
  return records;
}

Record acquire(const KeySet& set, size_t index) {
  std::array<Key, kMaxSampleKeys> buffer{};
  const Sample sample = take_sample(set.keys, buffer);
  const Contest contest(sample);
  Record record{set.kind, set.inner, index % 10 >= 7, node_features(Points(sample)),
                contest.criteria};
  for (size_t i = 0; i < kGridSize; ++i) {
    record.winners[i] = rank_order(contest.criteria, weight_grid()[i])[0];
  }
  Draws draws(0, index);
  for (size_t probe = 0; probe < kProbes; ++probe) {
    const Key key = set.keys[draws.below(set.keys.size())];
    const auto first = std::lower_bound(set.keys.begin(), set.keys.end(), key) - set.keys.begin();
    for (size_t i = 0; i < kFamilyCount; ++i) {
      const auto miss = first - predict(contest.models[i].view(), key, sample.count);
      record.node_errors[i] += static_cast<double>(std::abs(miss)) / kProbes;
    }
  }
  return record;
}

void write_knowledge(const Knowledge& knowledge, const std::filesystem::path& path) {
  std::ofstream file(path);
  file << header() << '\n';
  for (const Record& record : knowledge) {
    std::string line =
        record.kind + (record.inner ? ",inner" : ",leaf") + (record.held_out ? ",test" : ",train");
    const auto append = [&](auto number) {
      std::array<char, 32> text{};
      line.append(",").append(text.data(), std::to_chars(text.begin(), text.end(), number).ptr);
    };
    each_number(record, [&](auto number) { append(static_cast<float>(number)); });
    for (const Family winner : record.winners) append(static_cast<int>(winner));
    file << line << '\n';
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

Knowledge read_knowledge(const std::filesystem::path& path) {
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line) || line != header()) {
    throw std::runtime_error(path.string() + " is not a meta-knowledge base of this build");
  }
  Knowledge knowledge;
  while (std::getline(file, line)) knowledge.push_back(parse_record(line));
  return knowledge;
}

}  // namespace alix
