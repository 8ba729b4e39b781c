// The sections of the evaluation. Each writes Markdown, and its pictures into the directory.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <vector>

#include "knowledge.h"

namespace alix {

// Key sets that the meta-learner was not trained on.
struct Trial {
  std::string name;
  Records records;
};

void study_advice(const std::vector<Trial>& trials, const std::filesystem::path& directory,
                  std::ostream& out);
void study_families(const Records& records, const std::filesystem::path& directory,
                    std::ostream& out);
void study_features(const Records& records, const std::filesystem::path& directory,
                    std::ostream& out);

}  // namespace alix
