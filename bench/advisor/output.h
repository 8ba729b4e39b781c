// Markdown tables and SVG pictures for the evaluation.
#pragma once

#include <Eigen/Core>
#include <array>
#include <filesystem>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.h"

namespace alix {

using Cells = std::vector<std::string>;

std::string fixed(double value, int places);
inline std::string percent(double share) { return fixed(100 * share, 1) + "%"; }

// The cells given, then the names of the families.
Cells with_families(Cells cells);

// Starts a table whose first column is text and whose others are figures.
void write_head(std::ostream& out, const Cells& cells);
void write_row(std::ostream& out, const Cells& cells);

// Throws std::runtime_error on failure.
void save_text(const std::filesystem::path& path, const std::string& text);

// Okabe and Ito's palette, which readers with any colour vision can tell apart.
inline constexpr std::array<std::string_view, kFamilyCount> kFamilyColours{
    "#0072b2", "#cc79a7", "#e69f00", "#56b4e9", "#009e73", "#d55e00"};

using Spot = Eigen::Array2d;  // in pixels from the top left

class Picture {
 public:
  Picture(const Spot& size, std::string_view title);

  // anchor is start, middle or end. Text is centred vertically on the spot.
  void text(const Spot& at, std::string_view words, std::string_view anchor = "middle",
            std::string_view colour = "#222", int degrees = 0);
  void line(const Spot& from, const Spot& to, std::string_view colour);
  void box(const Spot& corner, const Spot& size, std::string_view colour, double opacity = 1);
  void dot(const Spot& at, double radius, std::string_view colour, double opacity = 1);
  void family_legend(const Spot& corner);
  void save(const std::filesystem::path& path) const { save_text(path, body_.str() + "</svg>\n"); }

 private:
  std::ostringstream body_;
};

struct Axis {
  std::string label;
  std::vector<double> ticks;  // ascending; the first and last are the axis's ends
  bool logarithmic = false;

  double share(double value) const;
};

// A gridded rectangle of a picture, which maps values to spots.
class Chart {
 public:
  Chart(Picture& picture, Spot corner, Spot size, Axis x, Axis y);
  Spot at(double x, double y) const { return corner_ + size_ * Spot(x_.share(x), 1 - y_.share(y)); }

 private:
  Spot corner_;
  Spot size_;
  Axis x_;
  Axis y_;
};

// A square table of values from -1 to 1, shaded and printed.
void draw_matrix(Picture& picture, const Spot& corner, const Eigen::MatrixXd& values,
                 const Cells& names);

}  // namespace alix
