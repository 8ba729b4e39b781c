// How often the meta-learner names the best family, and what its misses cost.
#include <map>

#include "output.h"
#include "policies.h"
#include "studies.h"

namespace alix {
namespace {

void compare_policies(const Records& records, const Outcome& advice, std::ostream& out) {
  write_head(out, {"Choice", "Accuracy", "Precision", "Recall", "F1", "Mean score", "Mean regret",
                   "99th percentile"});
  const auto row = [&](const std::string& name, const Outcome& outcome) {
    write_row(out, {name, percent(outcome.accuracy()), fixed(outcome.precision().mean(), 3),
                    fixed(outcome.recall().mean(), 3), fixed(outcome.f1().mean(), 3),
                    fixed(outcome.mean_score, 4), fixed(outcome.mean_regret, 4),
                    fixed(outcome.regret_99, 3)});
  };
  row("**auto**", advice);
  row("exhaustive", {records, best});
  row("commonest winner for the weights", {records, commonest_winner(records)});
  row("base model", {records, base_model});
  for (size_t i = 0; i < kFamilyCount; ++i) {
    row("always " + std::string(kFamilyNames[i]), {records, always(static_cast<Family>(i))});
  }

  write_head(out, with_families({"auto, by family"}));
  for (const auto& [name, shares] :
       {std::pair("Precision", advice.precision()), std::pair("Recall", advice.recall()),
        std::pair("F1", advice.f1())}) {
    Cells cells{name};
    for (const double share : shares) cells.push_back(fixed(share, 3));
    write_row(out, cells);
  }
}

void compare_kinds(const Records& records, std::ostream& out) {
  std::map<std::string, Records> kinds;
  for (const Record* record : records) kinds[record->kind].push_back(record);
  out << "\nBy kind of keys: the advisor's results, then how often each family is the best.\n";
  write_head(out, with_families({"Keys", "Sets", "Accuracy", "Mean regret"}));
  for (const auto& [kind, members] : kinds) {
    const Outcome outcome(members, advised);
    Cells cells{kind, std::to_string(members.size()), percent(outcome.accuracy()),
                fixed(outcome.mean_regret, 4)};
    const FamilyShares wins = outcome.confusion.rowwise().sum();
    for (const double share : wins) cells.push_back(percent(share));
    write_row(out, cells);
  }
}

}  // namespace

void study_advice(const std::vector<Trial>& trials, const std::filesystem::path& directory,
                  std::ostream& out) {
  constexpr double kPanel = 420;
  Picture picture({kPanel * static_cast<double>(trials.size()) + 20, 370},
                  "Where each best family's cases go");
  Spot corner(120, 70);
  out << "\nEvery key set is tried under " << kGridSize
      << " weight triples: the simplex in steps of "
      << "0.1, and equal\nweights. Precision, recall and F1 are means over the six families. "
      << "Regret is the best family's\nscore minus the chosen one's.\n";
  for (const Trial& trial : trials) {
    const Outcome advice(trial.records, advised);
    out << "\n## Advice on " << trial.name << "\n\n" << trial.records.size() << " key sets.\n";
    compare_policies(trial.records, advice, out);
    compare_kinds(trial.records, out);

    const FamilyShares totals = advice.confusion.rowwise().sum().array().max(1e-300);
    draw_matrix(picture, corner, advice.confusion.array().colwise() / totals, with_families({}));
    picture.text(corner + Spot(144, -16), trial.name);
    picture.text(corner + Spot(144, 280), "advised family");
    picture.text(corner + Spot(-100, 102), "best family", "middle", "#222", -90);
    corner.x() += kPanel;
  }
  picture.save(directory / "confusion.svg");
  out << "\n## Confusion\n\n![Confusion matrices, each row summing to 1](confusion.svg)\n";
}

}  // namespace alix
