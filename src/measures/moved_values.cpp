#include "measures/moved_values.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include <array>
#include "base/parallel.hpp"
#include "base/sorted.hpp"
#include "measures/matches.hpp"
#include "space/standardiser.hpp"
#include "stats/standouts.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Fewer values than this cannot prove a line.
constexpr std::size_t fewest_lone_values = 12;
/// A value tells only if the next real ones are more than so many rounding steps away. That excuses grids.
constexpr double clear_steps = 2.5;
/// A line is judged on so many of the release's values, and dropped if the first few all miss.
constexpr std::size_t line_probes = 96;
constexpr std::size_t first_line_probes = 16;
/// Lines are drawn through the outermost values of both columns: so many of the release's where a line needs
/// two points, and where it needs one. The real tables have people whom the release lacks, so they give more.
constexpr std::size_t two_point_depth = 4;
constexpr std::size_t one_point_depth = 16;
constexpr std::size_t real_depth_ratio = 3;
/// With more columns than this the depths are halved, which takes a tenth of the time.
constexpr std::size_t most_deep_columns = 32;
/// The other columns that are tried for each of the release's.
constexpr std::size_t most_other_sources = 4;
/// A generator that hugs its training table meets members' values more often, but not at these odds.
constexpr double hugging_odds = 2;

/// One column of the training table and the holdout together.
struct RealNumbers {
  std::string name;
  /// Distinct and ascending. Empty if too few of them tell.
  std::vector<double> values;
  /// The row of a person who has each. The holdout's rows follow the training table's.
  std::vector<std::uint32_t> owners;
  /// The distance from each value to the next one, or 0 unless it is one person's and clear of the others.
  std::vector<double> rooms;
  /// ln of each room that is not 0.
  std::vector<double> log_rooms;
  double widest_room = 0;
  double step = 0;

  /// The place of the telling value that `value` meets, or 0.
  [[nodiscard]] std::size_t met_by(double value, double tolerance) const {
    return met_at(count_below(values, value - tolerance), value, tolerance);
  }

  /// The same, where `too_low` values are known to be too low. Hits cannot be predicted, so it has no branch.
  [[nodiscard]] std::size_t met_at(std::size_t too_low, double value, double tolerance) const {
    const std::size_t i = std::min(too_low, values.size() - 1);  // The last value has no room.
    return i * static_cast<std::size_t>(values[i] <= value + tolerance) *
           static_cast<std::size_t>(rooms[i] > clear_steps * tolerance);
  }
};

/// The last digit to which ascending numbers are written. Fractions may have been through single precision.
double rounding_step(const std::vector<double>& values) {
  const double finest = 2e-7 * std::max(-values.front(), values.back());
  for (int decimals = 0; decimals < 12; ++decimals) {
    const double scale = std::pow(10, decimals);
    if (decimals > 0 && 1 / scale < finest) break;
    if (std::ranges::all_of(values, [&](double value) {
          const double steps = std::abs(value * scale);
          return std::abs(steps - std::round(steps)) <= 1e-14 * steps;
        }))
      return 1 / scale;
  }
  return finest;
}

RealNumbers real_numbers(const Series& train, const Series& holdout, const Indices& persons) {
  if (!train.field->levels.empty() || train.field->kind == FieldKind::code) return {};
  std::vector<std::pair<double, std::uint32_t>> cells;
  std::uint32_t next_row = 0;
  for (const Series* series : {&train, &holdout}) {
    for (const double value : series->values) {
      if (!is_missing(value)) cells.emplace_back(value, next_row);
      ++next_row;
    }
  }
  if (cells.empty()) return {};
  boost::sort::pdqsort(cells.begin(), cells.end());
  RealNumbers real{train.field->name};
  std::vector<bool> is_shared;
  for (const auto& [value, row] : cells) {
    if (real.values.empty() || real.values.back() != value) {
      real.values.push_back(value);
      real.owners.push_back(row);
      is_shared.push_back(false);
    } else if (persons[real.owners.back()] != persons[row]) {
      is_shared.back() = true;
    }
  }
  const std::vector<double>& values = real.values;
  real.step = rounding_step(values);
  real.rooms = tabulate(values.size(), [&](std::size_t i) {
    if (is_shared[i] || i == 0 || i + 1 == values.size()) return 0.0;
    const double gap = std::min(values[i] - values[i - 1], values[i + 1] - values[i]);
    return gap > clear_steps * real.step ? gap : 0;
  });
  real.log_rooms =
      tabulate(values.size(), [&](std::size_t i) { return real.rooms[i] > 0 ? std::log(real.rooms[i]) : 0; });
  real.widest_room = std::ranges::max(real.rooms);
  const std::size_t telling = values.size() - std::ranges::count(real.rooms, 0);
  return telling < fewest_lone_values ? RealNumbers() : real;
}

struct ReleasedNumbers {
  /// Distinct and ascending. Empty if there are too few.
  std::vector<double> values;
  /// Some of them, in an order whose every beginning is spread over the column.
  std::vector<double> probes;
  double step = 0;
};

ReleasedNumbers released_numbers(const Series& series) {
  if (series.field->is_discrete()) return {};
  std::vector<double> values = distinct_values(without_missing(series));
  if (values.size() < fewest_lone_values) return {};
  const std::size_t count = std::min(line_probes, values.size());
  // A prime above `line_probes` visits every place once.
  constexpr std::size_t stride = 157;
  auto probes = tabulate(count, [&](std::size_t i) {
    return values[(2 * (i * stride % count) + 1) * values.size() / (2 * count)];
  });
  const double step = rounding_step(values);
  return {std::move(values), std::move(probes), step};
}

/// From a column of the release to the real column `source`.
struct UnitChange {
  std::size_t source = 0;
  double slope = 1;
  double intercept = 0;
  /// In nats, how unlikely its hits are.
  double merit = 0;

  double operator()(double value) const { return slope * value + intercept; }
  /// Both the value and the points that gave the line were rounded, each by up to half a step.
  [[nodiscard]] double tolerance(const ReleasedNumbers& released) const {
    return 0.99 * std::abs(slope) * released.step;
  }
};

void keep_better_change(UnitChange change, const ReleasedNumbers& released, const RealNumbers& real,
                        UnitChange& best) {
  const double tolerance = change.tolerance(released);
  if (!std::isfinite(tolerance) || !std::isfinite(change.intercept) || tolerance == 0) return;
  if (real.widest_room <= clear_steps * tolerance) return;
  const double log_width = std::log(std::max(2 * tolerance, real.step));
  for (std::size_t first = 0; first < released.probes.size(); first += first_line_probes) {
    const std::size_t count = std::min(first_line_probes, released.probes.size() - first);
    std::array<double, first_line_probes> lowest{};
    std::array<std::size_t, first_line_probes> places{};
    for (std::size_t i = 0; i < count; ++i) lowest[i] = change(released.probes[first + i]) - tolerance;
    count_each_below(real.values, std::span(lowest).first(count), places);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t met = real.met_at(places[i], change(released.probes[first + i]), tolerance);
      change.merit += real.log_rooms[met] - static_cast<double>(std::min<std::size_t>(met, 1)) * log_width;
    }
    if (change.merit == 0) return;
  }
  if (change.merit > best.merit) best = change;
}

/// The best line onto the release's own column, other than leaving it as it is, which has its own test.
UnitChange best_own_change(const ReleasedNumbers& released, const RealNumbers& real, std::size_t column,
                           std::size_t thinning) {
  UnitChange best;
  const auto consider = [&](double slope, std::pair<double, double> through) {
    const UnitChange change{column, slope, through.second - slope * through.first};
    const auto moves = [&](double value) {
      return std::abs(change(value) - value) > 2 * change.tolerance(released);
    };
    if (moves(released.values.front()) || moves(released.values.back()))
      keep_better_change(change, released, real, best);
  };
  // Every pairing of the values at one end of the release with those at one end of the real column.
  const auto points = [&](bool release_top, bool real_top, std::size_t depth) {
    const auto outer = [](const std::vector<double>& values, bool is_top, std::size_t i) {
      return values[is_top ? values.size() - 1 - i : i];
    };
    std::vector<std::pair<double, double>> pairs;
    for (std::size_t i = 0; i < std::min(depth / thinning, released.values.size()); ++i) {
      for (std::size_t j = 0; j < std::min(real_depth_ratio * depth / thinning, real.values.size()); ++j)
        pairs.emplace_back(outer(released.values, release_top, i), outer(real.values, real_top, j));
    }
    return pairs;
  };
  for (const auto& point : points(true, true, one_point_depth)) {
    consider(1, point);
    consider(point.second / point.first, point);
  }
  for (const bool is_rising : {true, false}) {
    const auto highs = points(is_rising, true, two_point_depth);
    for (const auto& low : points(!is_rising, false, two_point_depth)) {
      for (const auto& high : highs) consider((high.second - low.second) / (high.first - low.first), low);
    }
  }
  return best;
}

/// The first seven digits of a number, and its power of ten.
std::pair<std::int64_t, int> leading_digits(double value) {
  if (std::abs(value) < 1e-300) return {0, 0};
  const double power = std::floor(std::log10(std::abs(value)));
  return {std::llround(std::abs(value) / std::pow(10, power) * 1e6), static_cast<int>(power)};
}

/// For each column of the release, the changes by a power of ten that put the most probes on real values.
std::vector<std::vector<UnitChange>> changes_by_digits(const std::vector<ReleasedNumbers>& released,
                                                       const std::vector<RealNumbers>& real) {
  std::unordered_map<std::int64_t, std::vector<std::pair<std::size_t, int>>> probes;
  for (std::size_t column = 0; column < released.size(); ++column) {
    for (const double probe : released[column].probes) {
      const auto [digits, power] = leading_digits(probe);
      probes[digits].emplace_back(column, power);
    }
  }
  // For each source, the votes for a column of the release and a power of ten.
  std::vector<std::map<std::pair<std::size_t, int>, double>> votes(real.size());
  parallel_for(real.size(), [&](std::size_t source) {
    for (std::size_t i = 0; i < real[source].values.size(); ++i) {
      if (real[source].rooms[i] == 0) continue;
      const auto [digits, power] = leading_digits(real[source].values[i]);
      const auto found = probes.find(digits);
      if (found == probes.end()) continue;
      const double nats = std::log(real[source].rooms[i] / real[source].step);
      for (const auto& probe : found->second) votes[source][{probe.first, power - probe.second}] += nats;
    }
    votes[source].erase({source, 0});
  });
  std::vector<std::vector<UnitChange>> changes(released.size());
  for (std::size_t source = 0; source < real.size(); ++source) {
    for (const auto& [key, nats] : votes[source])
      changes[key.first].push_back({source, std::pow(10, key.second), 0, nats});
  }
  for (std::vector<UnitChange>& some : changes) {
    std::ranges::stable_sort(some, std::greater(), &UnitChange::merit);
    some.resize(std::min(some.size(), most_other_sources));
  }
  return changes;
}

/// A row of each real person whose own value the changed column meets.
Indices owners_met(const UnitChange& change, const ReleasedNumbers& released, const RealNumbers& real,
                   const Indices& persons) {
  std::set<std::size_t> seen;
  Indices rows;
  for (const double value : released.values) {
    const std::size_t met = real.met_by(change(value), change.tolerance(released));
    if (met != 0 && seen.insert(persons[real.owners[met]]).second) rows.push_back(real.owners[met]);
  }
  return rows;
}

}  // namespace

MovedValues find_moved_values(const TypedTable& train, const TypedTable& release, const TypedTable& holdout) {
  if (train.features.rows == 0 || holdout.features.rows == 0) return {};
  Indices persons = persons_of(train);
  const std::size_t members = std::ranges::max(persons) + 1;
  for (const std::size_t person : persons_of(holdout)) persons.push_back(members + person);
  const double odds =
      static_cast<double>(members) / static_cast<double>(std::ranges::max(persons) + 1 - members);

  // The sources are the features, then the identifiers.
  const std::size_t width = train.features.width();
  std::vector<RealNumbers> real(width + std::min(train.excluded.width(), holdout.excluded.width()));
  std::vector<ReleasedNumbers> released(width);
  parallel_for(real.size(), [&](std::size_t i) {
    real[i] = i < width ? real_numbers(train.features.columns[i], holdout.features.columns[i], persons)
                        : real_numbers(train.excluded.columns[i - width], holdout.excluded.columns[i - width],
                                       persons);
    if (i < width) released[i] = released_numbers(release.features.columns[i]);
  });
  const Indices tested = indices_where(width, [&](std::size_t i) { return !released[i].values.empty(); });
  const std::vector<std::vector<UnitChange>> by_digits = changes_by_digits(released, real);

  std::vector<MovedValues> columns(tested.size());
  parallel_for(tested.size(), [&](std::size_t i) {
    const std::size_t column = tested[i];
    UnitChange best;
    if (!real[column].values.empty())
      best =
          best_own_change(released[column], real[column], column, tested.size() > most_deep_columns ? 2 : 1);
    for (const UnitChange& change : by_digits[column])
      keep_better_change({change.source, change.slope}, released[column], real[change.source], best);
    if (best.merit == 0) return;
    Indices rows = owners_met(best, released[column], real[best.source], persons);
    const std::size_t held_out =
        std::erase_if(rows, [&](std::size_t row) { return row >= train.features.rows; });
    const Proof proof = proof_at(static_cast<double>(tested.size()) *
                                 p_of_excess(rows.size(), held_out, hugging_odds * odds));
    if (proof == Proof::none) return;
    const std::size_t people = rows.size() - static_cast<std::size_t>(odds * static_cast<double>(held_out));
    columns[i] = {
        {proof, std::move(rows), {train.features.field(column).name}}, people, {real[best.source].name}};
  });

  std::ranges::stable_sort(columns, std::greater(), [](const MovedValues& column) {
    return std::pair(column.values.proof, column.people);
  });
  if (columns.empty()) return {};
  MovedValues moved = columns[0];
  for (std::size_t i = 1; i < columns.size() && columns[i].values.proof == Proof::clear; ++i) {
    moved.values.columns.push_back(columns[i].values.columns[0]);
    if (!contains(moved.sources, columns[i].sources[0])) moved.sources.push_back(columns[i].sources[0]);
  }
  return moved;
}

}  // namespace synthwatch
