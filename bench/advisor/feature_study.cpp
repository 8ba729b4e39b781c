// How the eight meta-features relate: their correlations and principal components.
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "output.h"
#include "studies.h"

namespace alix {
namespace {

// A row a key set, with every column at mean 0 and variance 1.
Eigen::MatrixXd standardised(const Records& records) {
  Eigen::MatrixXd table(records.size(), kMetaFeatureCount);
  for (Eigen::Index row = 0; row < table.rows(); ++row) {
    table.row(row) =
        Eigen::RowVectorXf::Map(records[row]->features.data(), kMetaFeatureCount).cast<double>();
  }
  table.rowwise() -= table.colwise().mean();
  table.colwise().normalize();
  return table * std::sqrt(table.rows());
}

void draw_components(const Records& records, const Eigen::MatrixXd& places,
                     const Eigen::VectorXd& explained, const std::filesystem::path& path) {
  constexpr Eigen::Index kMostDots = 1200;
  const auto shown = places.topRows(std::min(places.rows(), kMostDots));
  const auto axis = [&](int component) {
    Axis result{"component " + std::to_string(component + 1) + ", " +
                    percent(explained[component]) + " of the variance",
                {2 * std::floor(shown.col(component).minCoeff() / 2)}};
    while (result.ticks.back() <= shown.col(component).maxCoeff()) {
      result.ticks.push_back(result.ticks.back() + 2);
    }
    return result;
  };
  Picture picture({720, 480},
                  "Key sets by their meta-features, and the best family at equal weights");
  const Chart chart(picture, {70, 50}, {510, 370}, axis(0), axis(1));
  for (Eigen::Index row = 0; row < shown.rows(); ++row) {
    picture.dot(chart.at(shown(row, 0), shown(row, 1)), 2.5,
                kFamilyColours[static_cast<size_t>(records[row]->winners.back())], 0.7);
  }
  picture.family_legend({605, 60});
  picture.save(path);
}

}  // namespace

void study_features(const Records& records, const std::filesystem::path& directory,
                    std::ostream& out) {
  Cells names(kFeatureNames.begin(), kFeatureNames.begin() + kMetaFeatureCount);
  names[0] = "1 - cor";
  const Eigen::MatrixXd table = standardised(records);
  const Eigen::MatrixXd correlations = table.transpose() * table / table.rows();
  Picture picture({480, 370}, "Correlation of the meta-features");
  draw_matrix(picture, {66, 46}, correlations, names);
  picture.save(directory / "correlation.svg");

  // The solver gives the smallest eigenvalue first.
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(correlations);
  const Eigen::MatrixXd components = solver.eigenvectors().rowwise().reverse();
  const Eigen::VectorXd explained = solver.eigenvalues().reverse() / solver.eigenvalues().sum();
  draw_components(records, table * components, explained, directory / "pca.svg");

  out << "\n## Meta-features\n\nOn the held-out synthetic key sets, in the form that the network "
      << "gets: logarithms of 1 - `cor`, `lr`,\n`snnr`, `kurt` + 3 and `inst`, and `dd` as a "
      << "share.\n\n![Correlation matrix](correlation.svg)\n";
  Cells head{"Component", "Variance"};
  head.insert(head.end(), names.begin(), names.end());
  write_head(out, head);
  for (int component = 0; component < 5; ++component) {
    Cells cells{std::to_string(component + 1), percent(explained[component])};
    for (const double loading : components.col(component)) cells.push_back(fixed(loading, 2));
    write_row(out, cells);
  }
  out << "\n![The first two principal components](pca.svg)\n";
}

}  // namespace alix
