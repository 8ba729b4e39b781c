// Cross-validates one design of the meta-learner within the training split.
#include <iostream>

#include "learner.h"
#include "program.h"

namespace alix {
namespace {

constexpr size_t kFolds = 5;

void cross_validate(const Arguments& arguments) {
  const Schedule schedule{.seed = whole_number(arguments[0]),
                          .batches = whole_number(arguments[1]),
                          .width = static_cast<Eigen::Index>(whole_number(arguments[3])),
                          .features = std::min<size_t>(whole_number(arguments[4]), kFeatureCount),
                          .shows_progress = false};
  if (schedule.width < 1 || schedule.width > 1000) throw std::runtime_error("WIDTH is 1 to 1000");
  const Knowledge knowledge = read_knowledge(arguments[2]);
  const Records records = side_of_split(knowledge, false);
  std::cout.precision(4);
  std::cout << "width " << schedule.width << ", " << schedule.features << " features:";
  double mean = 0;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    Records training;
    Records validation;
    for (size_t i = 0; i < records.size(); ++i) {
      (i % kFolds == fold ? validation : training).push_back(records[i]);
    }
    const double percent = 100 * Learner(training, schedule).accuracy(validation);
    std::cout << ' ' << percent << std::flush;
    mean += percent / kFolds;
  }
  std::cout << ", mean " << mean << "%\n";
}

}  // namespace
}  // namespace alix

int main(int argc, char** argv) {
  return alix::run_program({argv, argv + argc}, 5, "SEED BATCHES KNOWLEDGE.csv WIDTH FEATURES",
                           alix::cross_validate);
}
