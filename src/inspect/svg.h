// Writes an SVG picture that refers to nothing outside itself, in ASCII.
#pragma once

#include "storage/server.h"

namespace alix {

struct Spot {
  double x;
  double y;
};

struct Box {
  double x;
  double y;
  double width;
  double height;

  // From (0, 0) at the bottom left to (1, 1) at the top right.
  Spot at(double right, double up) const { return {x + right * width, y + (1 - up) * height}; }
};

// Colours and attributes are written as they are, so they must be constants.
class Svg {
 public:
  Svg(int width, int height);

  void fill(const Box& box, const char* colour);
  void line(std::span<const Spot> spots, const char* colour, double width);

  // Any string in the server's encoding.
  void text(Spot spot, const char* string, const char* attributes = "");

  const char* finish();

 private:
  StringInfoData out_;
};

}  // namespace alix
