// Trains the meta-learner on the training split, and writes its parameters.
#include <fstream>
#include <iostream>

#include "learner.h"
#include "program.h"

namespace alix {
namespace {

void train(const Arguments& arguments) {
  const Schedule schedule{whole_number(arguments[0]), whole_number(arguments[1])};
  const Knowledge knowledge = read_knowledge(arguments[2]);
  const Learner learner(side_of_split(knowledge, false), schedule);
  std::cout << "best family named on held-out key sets: "
            << 100 * learner.accuracy(side_of_split(knowledge, true)) << "%\n";
  std::ofstream file(arguments[3]);
  learner.write_parameters(file);
  if (!file.flush()) throw std::runtime_error("cannot write " + arguments[3]);
}

}  // namespace
}  // namespace alix

int main(int argc, char** argv) {
  return alix::run_program({argv, argv + argc}, 4, "SEED BATCHES KNOWLEDGE.csv OUT.inc",
                           alix::train);
}
