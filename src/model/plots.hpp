#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "synthwatch/estimate.hpp"

// What a plot shows. The report draws it.
namespace synthwatch {

struct PlotAxis {
  std::string title;
  /// An end that is not given is fitted to the data. Values beyond an end are drawn at that end.
  std::optional<double> low;
  std::optional<double> high;
  /// Ticks read as percentages.
  bool is_share = false;
  bool is_log = false;
  /// A fitted upper end is at least this, so that a tiny figure does not fill the plot.
  std::optional<double> least_high;
};

struct PlotPoint {
  /// An interval of some width is drawn as a whisker.
  Estimate x;
  Estimate y;
  /// Written beside the point, where there is room.
  std::string label;
};

/// A figure without an interval.
inline Estimate exactly(double value) {
  return {value, value, value};
}

enum class PlotMark {
  points,
  joined_points,
  line,
  /// The bars of several traces stand side by side. Their x values must be evenly spaced.
  bars,
  /// A thin grey dashed line, for chance or a threshold.
  guide,
};

struct PlotTrace {
  /// For the legend. A trace without a name is left out of it.
  std::string name;
  PlotMark mark = PlotMark::points;
  std::vector<PlotPoint> points;
};

struct Plot {
  std::string title;
  /// How to read the plot.
  std::string caption;
  PlotAxis x;
  PlotAxis y;
  std::vector<PlotTrace> traces;
  /// Takes the width of two plots.
  bool is_wide = false;
};

/// Estimates with their intervals along one axis, a row for each name.
struct RowPlot {
  std::string title;
  std::string caption;
  PlotAxis x;
  /// What the first, second, ... estimate of each row is. Empty shows no legend.
  std::vector<std::string> legend;
  /// A long name takes two lines, and a longer one loses its middle.
  Named<std::vector<Estimate>> rows;
  /// Where to draw a guide, which the legend calls "chance".
  std::optional<double> chance;
};

using AnyPlot = std::variant<Plot, RowPlot>;

}  // namespace synthwatch
