#include "output.h"

#include <cmath>
#include <fstream>
#include <iomanip>
#include <stdexcept>
#include <utility>

namespace alix {
namespace {

std::string escaped(std::string_view words) {
  std::string text;
  for (const char c : words) {
    if (c == '<' || c == '>' || c == '&') {
      text += "&#" + std::to_string(c) + ";";
    } else {
      text += c;
    }
  }
  return text;
}

std::string pair(const char* x, const char* y, const Spot& spot) {
  return std::string(" ") + x + "='" + fixed(spot.x(), 1) + "' " + y + "='" + fixed(spot.y(), 1) +
         "'";
}

std::string paint(std::string_view colour, double opacity) {
  return " fill='" + std::string(colour) + "' opacity='" + fixed(opacity, 2) + "'/>\n";
}

std::string tick_label(double tick) { return (std::ostringstream() << tick).str(); }

}  // namespace

std::string fixed(double value, int places) {
  return (std::ostringstream() << std::fixed << std::setprecision(places) << value).str();
}

Cells with_families(Cells cells) {
  cells.insert(cells.end(), kFamilyNames.begin(), kFamilyNames.end());
  return cells;
}

void write_head(std::ostream& out, const Cells& cells) {
  out << '\n';
  write_row(out, cells);
  Cells rule(cells.size(), "--:");
  rule[0] = "---";
  write_row(out, rule);
}

void write_row(std::ostream& out, const Cells& cells) {
  for (const std::string& cell : cells) out << "| " << cell << ' ';
  out << "|\n";
}

void save_text(const std::filesystem::path& path, const std::string& text) {
  std::ofstream file(path);
  if (!(file << text).flush()) throw std::runtime_error("cannot write " + path.string());
}

Picture::Picture(const Spot& size, std::string_view title) {
  body_ << "<svg xmlns='http://www.w3.org/2000/svg'" << pair("width", "height", size)
        << " font-family='sans-serif' font-size='12'>\n<title>" << escaped(title) << "</title>\n";
  box({0, 0}, size, "#fff");
  body_ << "<g font-size='15'>\n";
  text({size.x() / 2, 20}, title);
  body_ << "</g>\n";
}

void Picture::text(const Spot& at, std::string_view words, std::string_view anchor,
                   std::string_view colour, int degrees) {
  body_ << "<text transform='translate(" << fixed(at.x(), 1) << ' ' << fixed(at.y(), 1)
        << ") rotate(" << degrees << ")' y='4' text-anchor='" << anchor << "' fill='" << colour
        << "'>" << escaped(words) << "</text>\n";
}

void Picture::line(const Spot& from, const Spot& to, std::string_view colour) {
  body_ << "<line" << pair("x1", "y1", from) << pair("x2", "y2", to) << " stroke='" << colour
        << "'/>\n";
}

void Picture::box(const Spot& corner, const Spot& size, std::string_view colour, double opacity) {
  body_ << "<rect" << pair("x", "y", corner) << pair("width", "height", size)
        << paint(colour, opacity);
}

void Picture::dot(const Spot& at, double radius, std::string_view colour, double opacity) {
  body_ << "<circle" << pair("cx", "cy", at) << " r='" << fixed(radius, 1) << "'"
        << paint(colour, opacity);
}

void Picture::family_legend(const Spot& corner) {
  Spot at = corner;
  for (size_t i = 0; i < kFamilyCount; ++i, at.y() += 20) {
    dot(at, 5, kFamilyColours[i]);
    text(at + Spot(12, 0), kFamilyNames[i], "start");
  }
}

double Axis::share(double value) const {
  const auto place = [&](double v) { return logarithmic ? std::log(v) : v; };
  return (place(value) - place(ticks.front())) / (place(ticks.back()) - place(ticks.front()));
}

Chart::Chart(Picture& picture, Spot corner, Spot size, Axis x, Axis y)
    : corner_(std::move(corner)), size_(std::move(size)), x_(std::move(x)), y_(std::move(y)) {
  for (const double tick : x_.ticks) {
    const Spot foot = at(tick, y_.ticks.front());
    picture.line(foot, at(tick, y_.ticks.back()), "#ddd");
    picture.text(foot + Spot(0, 14), tick_label(tick));
  }
  picture.text(corner_ + size_ * Spot(0.5, 1) + Spot(0, 34), x_.label);
  // An axis without a label is left for the caller to mark.
  if (y_.label.empty()) return;
  for (const double tick : y_.ticks) {
    const Spot side = at(x_.ticks.front(), tick);
    picture.line(side, at(x_.ticks.back(), tick), "#ddd");
    picture.text(side - Spot(8, 0), tick_label(tick), "end");
  }
  picture.text(corner_ + Spot(-44, size_.y() / 2), y_.label, "middle", "#222", -90);
}

void draw_matrix(Picture& picture, const Spot& corner, const Eigen::MatrixXd& values,
                 const Cells& names) {
  const Spot cell(48, 34);
  const auto size = static_cast<double>(values.rows());
  for (int row = 0; row < values.rows(); ++row) {
    picture.text(corner + cell * Spot(0, row + 0.5) - Spot(6, 0), names[row], "end");
    picture.text(corner + cell * Spot(row + 0.6, size) + Spot(0, 10), names[row], "end", "#222",
                 -35);
    for (int col = 0; col < values.cols(); ++col) {
      const double value = values(row, col);
      const Spot at = corner + cell * Spot(col, row);
      picture.box(at, cell - 1, value < 0 ? "#d55e00" : "#0072b2", 0.04 + 0.96 * std::abs(value));
      picture.text(at + cell / 2, fixed(value, 2), "middle",
                   std::abs(value) > 0.65 ? "#fff" : "#222");
    }
  }
}

}  // namespace alix
