#include "space/rescale.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Any two points lie on a line, and among hundreds of lines so does a third.
constexpr std::size_t fewest_on_a_line = 4;
/// In standard deviations of the real column. It allows for a release that is printed with 4 decimals.
constexpr double line_tolerance = 3e-4;

struct Line {
  double slope = 1;
  double intercept = 0;

  double operator()(double value) const { return slope * value + intercept; }
};

/// The rising line through two of the points (release cell, real cell) that the most others lie on.
std::optional<Line> commonest_line(const std::set<std::pair<double, double>>& points, double tolerance) {
  std::optional<Line> best;
  std::pair<std::size_t, double> best_support{fewest_on_a_line, 0};
  for (const auto& low : points) {
    for (const auto& high : points) {
      if (high.first <= low.first || high.second <= low.second) continue;
      const double slope = (high.second - low.second) / (high.first - low.first);
      const Line line{slope, low.second - slope * low.first};
      const auto is_on = [&](const auto& point) {
        return std::abs(line(point.first) - point.second) <= tolerance;
      };
      // Of two lines through the same points, that between the farthest is the more exact.
      const std::pair<std::size_t, double> support{std::ranges::count_if(points, is_on),
                                                   high.first - low.first};
      if (support <= best_support) continue;
      best = line;
      best_support = support;
    }
  }
  return best;
}

}  // namespace

std::optional<Frame> onto_scale_of(const Frame& real, const Frame& release) {
  std::optional<Frame> rescaled;
  for (std::size_t column = 0; column < real.width(); ++column) {
    const FieldKind kind = real.field(column).kind;
    if (kind != FieldKind::number && kind != FieldKind::code) continue;
    std::vector<double> ours = without_missing(real.columns[column]);
    const std::vector<double> theirs = without_missing(release.columns[column]);
    const double spread = standard_deviation(ours);
    const double ratio = standard_deviation(theirs) / spread;
    const bool is_off = std::abs(mean(theirs) - mean(ours)) > 0.3 * spread || ratio < 0.6 || ratio > 1.6;
    if (ours.size() < 2 || spread == 0 || theirs.empty() || !is_off) continue;
    if (!rescaled) rescaled = release;
    std::ranges::sort(ours);
    const std::vector<double> ranks = mid_ranks(theirs);
    auto rank = ranks.begin();
    for (double& cell : rescaled->columns[column].values) {
      if (is_missing(cell)) continue;
      const auto place = static_cast<std::size_t>(*rank++ * static_cast<double>(ours.size() - 1));
      // Between two real values and not on one: that would make a near copy of whoever has an extreme value.
      cell = kind == FieldKind::code ? ours[place] : std::midpoint(ours[place], ours[place + 1]);
    }
  }
  return rescaled;
}

bool straighten_scales(const Frame& real, const Frame& release, std::span<const RowMatch> matches,
                       Frame& rescaled) {
  bool has_changed = false;
  for (std::size_t column = 0; column < real.width(); ++column) {
    const std::vector<double>& given = release.columns[column].values;
    if (std::ranges::equal(given, rescaled.columns[column].values, same_cell)) continue;
    std::set<std::pair<double, double>> points;
    for (const RowMatch& match : matches) {
      if (!is_missing(given[match.release]) && !is_missing(real(match.real, column)))
        points.emplace(given[match.release], real(match.real, column));
    }
    const std::optional<Line> line =
        commonest_line(points, line_tolerance * standard_deviation(without_missing(real.columns[column])));
    if (!line || (line->slope == 1 && line->intercept == 0)) continue;
    const std::optional<int> decimals = real.field(column).decimals;
    const double steps = std::pow(10, decimals.value_or(0));
    std::ranges::transform(given, rescaled.columns[column].values.begin(), [&](double cell) {
      return decimals ? std::round((*line)(cell)*steps) / steps : (*line)(cell);
    });
    has_changed = true;
  }
  return has_changed;
}

}  // namespace synthwatch
