#include "inspect/svg.h"

extern "C" {
#include "mb/pg_wchar.h"
}

namespace alix {
namespace {

void append_escaped(StringInfo out, const char* string) {
  constexpr pg_wchar kReplacement = 0xFFFD;
  const auto* at = reinterpret_cast<const unsigned char*>(
      pg_server_to_any(string, static_cast<int>(strlen(string)), PG_UTF8));
  for (; *at != 0; at += pg_utf_mblen(at)) {
    const pg_wchar code = utf8_to_unicode(at);
    if (code >= ' ' && code <= '~' && strchr("<>&\"'", *at) == nullptr) {
      appendStringInfoChar(out, static_cast<char>(code));
    } else {
      // XML has no way to write most control characters.
      const bool is_allowed = code >= ' ' && code != 0xFFFE && code != 0xFFFF;
      appendStringInfo(out, "&#%u;", is_allowed ? code : kReplacement);
    }
  }
}

}  // namespace

Svg::Svg(int width, int height) {
  initStringInfo(&out_);
  appendStringInfo(&out_,
                   R"(<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" )"
                   R"(viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#222" )"
                   R"(shape-rendering="crispEdges">)"
                   "\n",
                   width, height, width, height);
  fill({0, 0, static_cast<double>(width), static_cast<double>(height)}, "#fff");
}

void Svg::fill(const Box& box, const char* colour) {
  appendStringInfo(&out_, "<path d=\"M%.1f %.1fh%.1fv%.1fH%.1fz\" fill=\"%s\"/>\n", box.x, box.y,
                   box.width, box.height, box.x, colour);
}

void Svg::line(std::span<const Spot> spots, const char* colour, double width) {
  appendStringInfo(&out_,
                   R"(<polyline fill="none" stroke="%s" stroke-width="%g" )"
                   R"(shape-rendering="auto" points=")",
                   colour, width);
  for (const Spot& spot : spots) appendStringInfo(&out_, "%.1f,%.1f ", spot.x, spot.y);
  appendStringInfoString(&out_, "\"/>\n");
}

void Svg::text(Spot spot, const char* string, const char* attributes) {
  appendStringInfo(&out_, R"(<text x="%.1f" y="%.1f" %s>)", spot.x, spot.y, attributes);
  append_escaped(&out_, string);
  appendStringInfoString(&out_, "</text>\n");
}

const char* Svg::finish() {
  appendStringInfoString(&out_, "</svg>");
  return out_.data;
}

}  // namespace alix
