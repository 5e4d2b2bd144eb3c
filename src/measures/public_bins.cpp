#include "measures/public_bins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "space/standardiser.hpp"
#include "stats/summaries.hpp"
#include "table/dates.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// As many rows as a plot holds with ease.
constexpr std::size_t most_plotted_bins = 8;
/// A share that sets fewer rows than this apart from the rest of their bin is shown as none or all.
constexpr std::size_t fewest_set_apart = 5;

struct PublicBin {
  std::string name;
  std::function<bool(double)> holds;

  [[nodiscard]] Indices rows_in(const Series& series) const {
    return indices_where(series.values.size(), [&](std::size_t row) { return holds(series.values[row]); });
  }
};

bool counts_days(const Field& field) {
  return field.notation == Notation::date || field.notation == Notation::datetime;
}

double start_of_month(const Field& field, double value) {
  const double day = field.notation == Notation::date ? 1 : 86'400;
  const double days = std::floor(std::clamp(value / day, -1e7, 1e7));
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{static_cast<int>(days)}}};
  return (days + 1 - static_cast<unsigned>(date.day())) * day;
}

std::string edge_name(const Field& field, double edge) {
  if (field.notation == Notation::plain) return fmt::format("{:.12g}", edge);
  const std::string moment = format_date_time(edge, field.notation);
  return counts_days(field) ? moment.substr(0, std::string_view("2000-01").size()) : moment;
}

/// Multiples of 1, 2 or 5 times a power of ten, or the starts of months, across the middle of the values.
/// Unlike quantiles, they are nobody's value.
std::vector<double> round_edges(const Series& series) {
  const std::vector<double> values = without_missing(series);
  const double low = quantile(values, 0.1);
  const double high = quantile(values, 0.9);
  const double least_step = (high - low) / (most_plotted_bins - 1);
  if (!std::isnormal(least_step)) return {};
  const double power = std::pow(10, std::floor(std::log10(least_step)));
  const double lead = least_step / power;
  const double step = power * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);
  std::vector<double> edges;
  for (std::size_t i = 1; i < most_plotted_bins; ++i) {
    const double edge = (std::floor(low / step) + static_cast<double>(i)) * step;
    if (edge > high) break;
    edges.push_back(counts_days(*series.field) ? start_of_month(*series.field, edge) : edge);
  }
  return edges;
}

PublicBin level_bin(const Field& field, double level) {
  return {level_name(field, level), [level](double cell) { return cell == level; }};
}

/// The values from `low` up to, but not with, `high`.
PublicBin range_bin(const Field& field, double low, double high) {
  return {std::isinf(low)    ? "below " + edge_name(field, high)
          : std::isinf(high) ? edge_name(field, low) + " or above"
                             : edge_name(field, low) + " to under " + edge_name(field, high),
          [=](double cell) { return low <= cell && cell < high; }};
}

/// The round edges that leave enough persons between them, and beyond the first and the last.
std::vector<double> public_edges(const RealSample& real, std::size_t column) {
  const Series& series = real.rows.columns[column];
  const auto is_enough = [&](double low, double high) {
    return real.may_name(indices_where(real.rows.rows, [&](std::size_t row) {
      return low <= series.values[row] && series.values[row] < high;
    }));
  };
  std::vector<double> edges;
  for (const double edge : round_edges(series)) {
    if (is_enough(edges.empty() ? -HUGE_VAL : edges.back(), edge) && is_enough(edge, HUGE_VAL))
      edges.push_back(edge);
  }
  return edges;
}

std::vector<PublicBin> public_bins(const RealSample& real, std::size_t column) {
  const Field& field = real.rows.field(column);
  std::vector<PublicBin> bins;
  const auto add_if_common = [&](const PublicBin& bin) {
    if (real.may_name(bin.rows_in(real.rows.columns[column]))) bins.push_back(bin);
  };
  if (field.is_discrete()) {
    std::vector<double> levels = common_levels(real, column, most_plotted_bins);
    if (field.kind == FieldKind::code) std::ranges::sort(levels);
    for (const double level : levels) bins.push_back(level_bin(field, level));
    add_if_common(
        {"(other)", [levels](double cell) { return !is_missing(cell) && !contains(levels, cell); }});
  } else if (const std::vector<double> edges = public_edges(real, column); !edges.empty()) {
    for (std::size_t i = 0; i <= edges.size(); ++i)
      bins.push_back(
          range_bin(field, i == 0 ? -HUGE_VAL : edges[i - 1], i == edges.size() ? HUGE_VAL : edges[i]));
  }
  add_if_common({"(missing)", is_missing});
  return bins;
}

/// The level or the upper range of a column that comes nearest to holding half the rows.
std::optional<PublicBin> halving_bin(const RealSample& real, std::size_t column) {
  const Field& field = real.rows.field(column);
  std::vector<PublicBin> bins;
  if (field.is_discrete()) {
    for (const double level : common_levels(real, column, most_plotted_bins))
      bins.push_back(level_bin(field, level));
  } else {
    for (const double edge : public_edges(real, column)) bins.push_back(range_bin(field, edge, HUGE_VAL));
  }
  if (bins.empty()) return std::nullopt;
  return std::ranges::min(bins, {}, [&](const PublicBin& bin) {
    return std::abs(2 * std::ssize(bin.rows_in(real.rows.columns[column])) -
                    static_cast<std::ptrdiff_t>(real.rows.rows));
  });
}

/// The share of some cells that lie in the bin, in whole percent.
double plotted_share(const PublicBin& bin, std::span<const double> cells) {
  const std::size_t inside = std::ranges::count_if(cells, bin.holds);
  if (std::min(inside, cells.size() - inside) < fewest_set_apart) return 2 * inside > cells.size() ? 1 : 0;
  return std::round(100 * static_cast<double>(inside) / static_cast<double>(cells.size())) / 100;
}

}  // namespace

bool RealSample::may_name(std::span<const std::size_t> some) const {
  std::set<std::size_t> seen;
  for (std::size_t i = 0; i < some.size() && seen.size() < fewest_to_name; ++i) seen.insert(persons[some[i]]);
  return seen.size() == fewest_to_name;
}

std::vector<double> common_levels(const RealSample& real, std::size_t column, std::size_t most) {
  std::map<double, Indices> rows;
  for (std::size_t row = 0; row < real.rows.rows; ++row) {
    if (!is_missing(real.rows(row, column))) rows[real.rows(row, column)].push_back(row);
  }
  std::vector<double> levels;
  for (const auto& [level, holders] : rows) {
    if (real.may_name(holders)) levels.push_back(level);
  }
  std::ranges::stable_sort(levels, std::greater(), [&](double level) { return rows.at(level).size(); });
  levels.resize(std::min(levels.size(), most));
  return levels;
}

std::string level_name(const Field& field, double level) {
  if (!field.levels.empty()) return printable(field.levels[static_cast<std::size_t>(level)]);
  return field.notation == Notation::plain ? format_number(level) : format_date_time(level, field.notation);
}

std::optional<BinnedComparison> compare_bins(const RealSample& real, const Frame& release,
                                             std::size_t column) {
  BinnedComparison comparison{real.rows.field(column).name};
  for (const PublicBin& bin : public_bins(real, column)) {
    comparison.bins.push_back({bin.name, plotted_share(bin, real.rows.columns[column].values),
                               plotted_share(bin, release.columns[column].values)});
  }
  return comparison.bins.size() > 1 ? std::optional(comparison) : std::nullopt;
}

std::optional<BinnedComparison> compare_bins(const RealSample& real, const Frame& release, std::size_t column,
                                             std::size_t other) {
  const std::optional<PublicBin> condition = halving_bin(real, other);
  if (!condition) return std::nullopt;
  BinnedComparison comparison{real.rows.field(column).name,
                              real.rows.field(other).name + " is " + condition->name};
  for (const PublicBin& bin : public_bins(real, column)) {
    const auto share_in = [&](const Frame& frame) {
      return plotted_share(*condition,
                           gather(frame.columns[other].values, bin.rows_in(frame.columns[column])));
    };
    comparison.bins.push_back({bin.name, share_in(real.rows), share_in(release)});
  }
  return comparison.bins.size() > 1 ? std::optional(comparison) : std::nullopt;
}

}  // namespace synthwatch
