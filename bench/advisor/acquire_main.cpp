// The acquisition mode: fits every family to many key sets and writes the meta-knowledge base.
#include <iostream>

#include "columns.h"
#include "knowledge.h"
#include "program.h"

namespace alix {
namespace {

void acquire_all(const Arguments& arguments) {
  const uint64_t seed = whole_number(arguments[0]);
  const size_t synthetic = whole_number(arguments[1]);
  // The user's columns are read first, so that a bad file fails at once.
  const auto own =
      arguments[2].empty() ? std::vector<KeySet>() : column_key_sets(arguments[2], seed);
  const size_t total = synthetic + own.size();
  Knowledge knowledge;
  for (size_t i = 0; i < total; ++i) {
    knowledge.push_back(
        acquire(i < synthetic ? synthetic_key_set(seed, i) : own[i - synthetic], i));
    if ((i + 1) % 20000 == 0 || i + 1 == total) {
      std::cerr << "acquired " << i + 1 << " of " << total << " key sets\n";
    }
  }
  write_knowledge(knowledge, arguments[3]);
}

}  // namespace
}  // namespace alix

int main(int argc, char** argv) {
  return alix::run_program({argv, argv + argc}, 4, "SEED SYNTHETIC_SETS COLUMN_DIRECTORY OUT.csv",
                           alix::acquire_all);
}
