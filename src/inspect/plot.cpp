// alix_plot: four panels side by side. They share one vertical axis, the position in key order, so
// every leaf gets room by its entries however skewed the keys are.
#include "inspect/profile.h"
#include "inspect/relations.h"
#include "inspect/results.h"
#include "inspect/svg.h"

namespace alix {
namespace {

constexpr int kWidth = 920;
constexpr int kHeight = 560;
constexpr Box kKeysPanel{56, 92, 420, 400};
constexpr Box kFamiliesPanel{496, 92, 100, 400};
constexpr Box kErrorPanel{616, 92, 130, 400};
constexpr Box kBytesPanel{766, 92, 130, 400};

// Okabe and Ito's colours, which stay distinct with colour blindness.
constexpr std::array<const char*, kFamilyCount> kFamilyColours{"#0072b2", "#e69f00", "#cc79a7",
                                                               "#56b4e9", "#009e73", "#d55e00"};
constexpr const char* kRightAligned = R"(text-anchor="end")";

// How far a key lies from the lowest to the highest, from 0 to 1.
double share_between(KeyKind kind, Key key, Key lowest, Key highest) {
  const auto above_lowest = [&](Key of) {
    // Halving keeps the distance between any two finite floats finite.
    return kind == KeyKind::kInteger ? static_cast<double>(of - lowest)
                                     : float_from_key(of) / 2 - float_from_key(lowest) / 2;
  };
  return above_lowest(highest) > 0 ? above_lowest(key) / above_lowest(highest) : 0.5;
}

// The least of 1, 2, 5, 10, 20 and so on that is no less than value.
double round_up(double value) {
  for (int64_t power = 1;; power *= 10) {
    for (const int64_t step : {power, 2 * power, 5 * power}) {
      if (value <= static_cast<double>(step)) return static_cast<double>(step);
    }
  }
}

class Plot {
 public:
  Plot(Relation index, const Profile& profile) : index_(index), profile_(profile) {}

  const char* draw() {
    draw_heading();
    draw_keys();
    draw_families();
    draw_bars(kErrorPanel, "Mean error, positions", &Profile::Band::mean_error);
    draw_bars(kBytesPanel, "Bytes an entry", &Profile::Band::bytes_per_entry);
    return svg_.finish();
  }

 private:
  // The part of a band from `left` to `right`, in shares of the panel's width.
  static Box part_of_band(const Box& panel, size_t band, double left, double right) {
    const Spot corner = panel.at(left, static_cast<double>(band + 1) / Profile::kBands);
    return {corner.x, corner.y, (right - left) * panel.width, panel.height / Profile::kBands};
  }

  void start_panel(const Box& panel, const char* title) {
    svg_.fill(panel, "#f2f2f2");
    svg_.text({panel.x, panel.y - 8}, title);
  }

  void label_ends(const Box& panel, const char* left, const char* right) {
    const double y = panel.y + panel.height + 18;
    svg_.text({panel.x, y}, left);
    svg_.text({panel.x + panel.width, y}, right, kRightAligned);
  }

  void draw_heading() {
    const Totals& totals = profile_.totals;
    const int64_t bytes = int64_t{RelationGetNumberOfBlocks(index_)} * kPageBytes;
    svg_.text({kKeysPanel.x, 30}, RelationGetRelationName(index_),
              R"(font-size="17" font-weight="bold")");
    svg_.text(
        {kKeysPanel.x, 52},
        psprintf("entries: " INT64_FORMAT ", size: %s, leaves: " INT64_FORMAT
                 ", stages: %d, mean error: %.2f",
                 totals.entries,
                 TextDatumGetCString(DirectFunctionCall1(pg_size_pretty, Int64GetDatum(bytes))),
                 totals.leaf_pages, totals.height, totals.mean_error()));
  }

  void draw_keys() {
    start_panel(kKeysPanel, "Share of entries up to each key");
    for (int percent = 0; percent <= 100; percent += 25) {
      const Spot left = kKeysPanel.at(0, percent / 100.0);
      svg_.fill({left.x, left.y, kKeysPanel.width, 1}, "#ccc");
      svg_.text({left.x - 6, left.y + 4}, psprintf("%d%%", percent), kRightAligned);
    }
    const std::span<const Profile::Quantile> quantiles = profile_.quantiles();
    if (quantiles.empty()) {
      svg_.text(kKeysPanel.at(0.5, 0.6), "no finite keys to draw", R"(text-anchor="middle")");
      return;
    }
    const KeyKind kind = kind_of(type_of(index_));
    const Key lowest = quantiles.front().key;
    const Key highest = quantiles.back().key;
    std::array<Spot, Profile::kSteps + 1> curve;
    std::ranges::transform(quantiles, curve.begin(), [&](const Profile::Quantile& quantile) {
      return kKeysPanel.at(share_between(kind, quantile.key, lowest, highest), quantile.position);
    });
    svg_.line({curve.data(), quantiles.size()}, "#222", 2);
    label_ends(kKeysPanel, key_text(index_, lowest), key_text(index_, highest));
  }

  void draw_families() {
    start_panel(kFamiliesPanel, "Leaf models");
    std::array<double, Profile::kBands> filled{};
    for (size_t family = 0; family < kFamilyCount; ++family) {
      double total = 0;
      for (size_t band = 0; band < Profile::kBands; ++band) {
        const double share = profile_.bands[band].family_shares[family];
        // Each family paints over the one before, so that rounding leaves no gap between them.
        if (share * kFamiliesPanel.width >= 0.1) {
          svg_.fill(part_of_band(kFamiliesPanel, band, filled[band], 1), kFamilyColours[family]);
        }
        filled[band] += share;
        total += share;
      }
      const Spot legend{kKeysPanel.x + 143 * static_cast<double>(family), kHeight - 16};
      svg_.fill({legend.x, legend.y - 11, 12, 12}, kFamilyColours[family]);
      svg_.text({legend.x + 17, legend.y},
                psprintf("%s %.0f%%", kFamilyNames[family].data(), 100 * total / Profile::kBands));
    }
  }

  void draw_bars(const Box& panel, const char* title, double Profile::Band::*figure) {
    start_panel(panel, title);
    const double limit = round_up(std::ranges::max(profile_.bands, {}, figure).*figure);
    for (size_t band = 0; band < Profile::kBands; ++band) {
      svg_.fill(part_of_band(panel, band, 0, profile_.bands[band].*figure / limit), "#667");
    }
    label_ends(panel, "0", psprintf("%.0f", limit));
  }

  Relation index_;
  const Profile& profile_;
  Svg svg_{kWidth, kHeight};
};

Datum plot(FunctionCallInfo fcinfo) {
  const IndexedTable opened = open_index(PG_GETARG_OID(0));
  const char* picture = Plot(opened.index, *make<Profile>(Walk(opened.index))).draw();
  opened.close();
  return CStringGetTextDatum(picture);
}

}  // namespace
}  // namespace alix

extern "C" {
PG_FUNCTION_INFO_V1(alix_plot);
Datum alix_plot(FunctionCallInfo call) { return alix::plot(call); }
}
