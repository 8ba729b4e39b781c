// What each family costs and gives, and under which weights it wins.
#include <cmath>
#include <numbers>

#include "output.h"
#include "policies.h"
#include "studies.h"

namespace alix {
namespace {

// Means over key sets. Errors span orders of magnitude, so theirs are geometric, of 1 + error.
struct Summary {
  Summary(const Records& records, size_t family) {
    const double share = 1 / static_cast<double>(records.size());
    for (const Record* record : records) {
      const Criteria& own = record->criteria[family];
      criteria.accuracy *= std::pow(own.accuracy, share);
      criteria.size += share * own.size;
      criteria.time += share * own.time;
      node_accuracy /= std::pow(1 + record->node_errors[family], share);
      skyline += on_skyline(own, record->criteria) ? share : 0;
    }
  }

  Criteria criteria{1, 0, 0};
  double node_accuracy = 1;
  double skyline = 0;
};

double error_of(double accuracy) { return 1 / accuracy - 1; }

void draw_skyline(const std::vector<Summary>& summaries, const std::filesystem::path& path) {
  Picture picture({900, 400},
                  "The families' trade-offs, and how often each is on a node's skyline");
  const Axis errors{"mean error, positions", {1, 2, 5, 10, 20, 50}, true};
  const Chart sizes(picture, {70, 50}, {360, 290},
                    {"model bytes", {10, 20, 50, 100, 200, 500}, true}, errors);
  const Chart times(picture, {510, 50}, {360, 290},
                    {"time to find a key, ns", {20, 25, 30, 35, 40, 45}}, errors);
  for (size_t i = 0; i < kFamilyCount; ++i) {
    const Criteria& own = summaries[i].criteria;
    const Spot by_size = sizes.at(own.size, error_of(own.accuracy));
    const Spot by_time = times.at(own.time, error_of(own.accuracy));
    const std::string name(kFamilyNames[i]);
    picture.dot(by_size, 6, kFamilyColours[i]);
    // Neural's name would run into spline's on the right.
    const bool left = static_cast<Family>(i) == Family::kNeural;
    picture.text(by_size + Spot(left ? -10 : 10, 0),
                 name + " " + fixed(100 * summaries[i].skyline, 0) + "%", left ? "end" : "start");
    picture.dot(by_time, 6, kFamilyColours[i]);
    picture.text(by_time + Spot(10, 0), name, "start");
  }
  picture.save(path);
}

// A stacked bar at each triple of the grid.
void draw_winners(const Records& records, const std::filesystem::path& path) {
  Picture picture({720, 560}, "How often each family is the best, by weights");
  const Spot accuracy(360, 80);
  const Spot size(70, 500);
  const Spot speed(650, 500);
  const Spot bar(50, 26);
  for (size_t triple = 0; triple + 1 < kGridSize; ++triple) {
    const Weights& weights = weight_grid()[triple];
    Spot at = weights.accuracy * accuracy + weights.size * size + weights.speed * speed - bar / 2;
    const FamilyShares shares = win_shares(records, triple);
    for (int i = 0; i < shares.size(); ++i) {
      if (shares[i] > 0.002) picture.box(at, bar * Spot(shares[i], 1), kFamilyColours[i]);
      at.x() += bar.x() * shares[i];
    }
  }
  picture.text(accuracy - Spot(0, 26), "all on accuracy");
  picture.text(size + Spot(0, 28), "all on size");
  picture.text(speed + Spot(0, 28), "all on speed");
  picture.family_legend({590, 80});
  picture.save(path);
}

}  // namespace

void study_families(const Records& records, const std::filesystem::path& directory,
                    std::ostream& out) {
  out << "\n## Families\n\nOn the held-out synthetic key sets. The criteria estimate the error "
         "from "
      << "the sample; beside it is the\nerror at random keys of the whole set. Both are geometric "
      << "means of 1 + error, less 1.\n";
  write_head(out, {"Family", "Bytes", "Error, estimated", "Error, whole set", "Time, ns",
                   "On the skyline", "Best, all triples", "Best, equal weights"});
  const FamilyShares wins = Outcome(records, best).confusion.diagonal();
  const FamilyShares default_wins = win_shares(records, kGridSize - 1);
  std::vector<Summary> summaries;
  for (int i = 0; i < wins.size(); ++i) {
    const Summary& own = summaries.emplace_back(records, i);
    write_row(out, {std::string(kFamilyNames[i]), fixed(own.criteria.size, 0),
                    fixed(error_of(own.criteria.accuracy), 1),
                    fixed(error_of(own.node_accuracy), 1), fixed(own.criteria.time, 1),
                    percent(own.skyline), percent(wins[i]), percent(default_wins[i])});
  }
  draw_skyline(summaries, directory / "skyline.svg");
  draw_winners(records, directory / "winners.svg");
  out << "\n![Error against size and against time](skyline.svg)\n"
      << "\n![The best family over the simplex of weights](winners.svg)\n";
}

}  // namespace alix
