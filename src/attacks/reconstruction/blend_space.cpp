#include "attacks/reconstruction/blend_space.hpp"

#include <unordered_set>

#include "base/random.hpp"
#include "space/standardiser.hpp"
#include "stats/labels.hpp"
#include "stats/summaries.hpp"
#include "table/numbers.hpp"

namespace synthwatch::reconstruction {
namespace {

/// A release may have passed through single precision, and sums of squared steps must stay exact.
constexpr double finest_relative_step = 4e-7;
/// With fewer, any two lines cross.
constexpr std::size_t fewest_telling_columns = 3;

double step_of(std::optional<int> decimals) {
  return decimals ? std::pow(10, -*decimals) : 0;
}

/// Largest in size first.
std::vector<double> distinct_values(const Series& series) {
  std::vector<double> values = without_missing(series);
  std::ranges::sort(values, std::greater(), [](double value) { return std::pair(std::abs(value), value); });
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

BlendedColumn measure_column(const Frame& release, std::size_t column, std::span<const double> distinct) {
  // Under a fixed number of significant digits, the largest values are printed most coarsely.
  const auto largest = distinct.first(std::min(distinct.size(), 32 + distinct.size() / 50));
  const std::optional<int> decimals = decimals_needed(largest);
  const std::vector<double> values = without_missing(release.columns[column]);
  const double real_step = step_of(release.field(column).decimals);
  const double size = std::max(std::abs(largest[largest.size() / 2]), real_step);
  const double step = std::max(step_of(decimals), finest_relative_step * size);
  // The floor keeps the arithmetic noise in a constant column from passing for its spread.
  return {column,   median(values), std::max(standard_deviation(values), step / 100),
          decimals, step,           real_step};
}

double real_value(const BlendedColumn& column, double coordinate) {
  const double value = column.centre + coordinate * column.step;
  if (column.real_step == 0) return value;
  const double steps = std::round(1 / column.real_step);
  return std::round(value * steps) / steps;
}

double commonest_cell(const Series& series, const Indices& rows) {
  const auto votes = [&](std::size_t row) {
    return std::ranges::count_if(
        rows, [&](std::size_t other) { return same_cell(series.values[row], series.values[other]); });
  };
  return series.values[std::ranges::max(rows, {}, votes)];
}

}  // namespace

BlendSpace::BlendSpace(const Frame& release) {
  std::vector<BlendedColumn> scales;
  for (std::size_t column = 0; column < release.width(); ++column) {
    const FieldKind kind = release.field(column).kind;
    if (kind != FieldKind::number && kind != FieldKind::code) continue;
    const std::vector<double> distinct = distinct_values(release.columns[column]);
    if (distinct.empty()) continue;
    const BlendedColumn measured = measure_column(release, column, distinct);
    if (!std::isnormal(measured.deviation) || !std::isnormal(measured.step)) continue;
    // A code with more decimals than the real ones was blended as a number.
    if ((kind == FieldKind::number && distinct.size() > 1) ||
        step_of(measured.decimals) < measured.real_step) {
      blended_.push_back(measured);
    } else if (distinct.size() > 2) {
      scales.push_back(measured);
    }
  }
  // Ratings that were blended and rounded look like codes. Without measurements, they are all there is to
  // try.
  if (blended_.size() < fewest_telling_columns) blended_.insert(blended_.end(), scales.begin(), scales.end());
  copied_ = indices_where(release.width(), [&](std::size_t column) {
    return std::ranges::count(blended_, column, &BlendedColumn::column) == 0;
  });
}

Matrix<double> BlendSpace::positions(const Frame& rows) const {
  Matrix<double> positions(rows.rows, blended_.size());
  for (std::size_t axis = 0; axis < blended_.size(); ++axis) {
    const BlendedColumn& column = blended_[axis];
    for (std::size_t row = 0; row < rows.rows; ++row) {
      const double cell = rows(row, column.column);
      positions(row, axis) = is_missing(cell) ? 0 : (cell - column.centre) / column.step;
    }
  }
  return positions;
}

Points BlendSpace::points(const Matrix<double>& positions) const {
  Points points{.cells = {positions.rows(), positions.columns()}};
  for (std::size_t axis = 0; axis < blended_.size(); ++axis) {
    const double scale = blended_[axis].step / blended_[axis].deviation;
    for (std::size_t row = 0; row < positions.rows(); ++row) {
      points.cells(row, axis) =
          static_cast<float>(std::clamp<double>(positions(row, axis) * scale, -largest_cell, largest_cell));
    }
  }
  return points;
}

Position BlendSpace::snapped(std::span<const double> position) const {
  return tabulate(position.size(), [&](std::size_t axis) {
    const BlendedColumn& column = blended_[axis];
    // Nothing finer than the release's step is known, and equal guesses must be equal to the last bit.
    const double coordinate = column.real_step == 0 ? std::round(16 * position[axis]) / 16 : position[axis];
    return (real_value(column, coordinate) - column.centre) / column.step;
  });
}

Frame BlendSpace::rows_at(const Matrix<double>& positions, std::span<const Indices> witnesses,
                          const Frame& release) const {
  Frame rows{.rows = positions.rows()};
  for (const Series& series : release.columns) rows.columns.push_back({series.field});
  for (const std::size_t column : copied_) {
    rows.columns[column].values = tabulate(
        rows.rows, [&](std::size_t row) { return commonest_cell(release.columns[column], witnesses[row]); });
  }
  for (std::size_t axis = 0; axis < blended_.size(); ++axis) {
    const BlendedColumn& column = blended_[axis];
    rows.columns[column.column].values = tabulate(rows.rows, [&](std::size_t row) {
      const std::size_t missing_cells = std::ranges::count_if(
          witnesses[row], [&](std::size_t witness) { return is_missing(release(witness, column.column)); });
      return 2 * missing_cells > witnesses[row].size() ? missing : real_value(column, positions(row, axis));
    });
  }
  return rows;
}

Frame BlendSpace::on_real_grid(const Frame& rows) const {
  return rows_at(positions(rows), tabulate(rows.rows, [](std::size_t row) { return Indices{row}; }), rows);
}

Scatter::Scatter(const BlendSpace& space, const Frame& release) {
  const Matrix<double> all = space.positions(release);
  const Indices groups =
      number_groups(tabulate(all.rows(), [&](std::size_t row) { return position_key(all.row(row)); }));
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (groups[row] == rows.size()) rows.emplace_back();
    rows[groups[row]].push_back(row);
  }
  positions = all.take(tabulate(rows.size(), [&](std::size_t point) { return rows[point][0]; }));
  points = space.points(positions);
}

std::uint64_t position_key(std::span<const double> position) {
  std::uint64_t key = 0;
  for (const double coordinate : position) key = mix_hash(key, cell_key(coordinate));
  return key;
}

Indices distinct_rows(const Frame& frame) {
  const std::vector<std::uint64_t> hashes = row_hashes(frame);
  std::unordered_set<std::uint64_t> seen(hashes.size());
  return indices_where(hashes.size(), [&](std::size_t row) { return seen.insert(hashes[row]).second; });
}

Frame without_twins(const Frame& frame) {
  return take_rows(frame, distinct_rows(frame));
}

Indices region_around(const Points& points, std::size_t middle, std::size_t most) {
  if (points.rows() <= most) return first_indices(points.rows());
  const Neighbours to_middle = nearest(points, points.take(Indices{middle}), 1);
  const std::span<const float> distances = to_middle.values.values();
  Indices rows = ascending_order(std::vector<double>(distances.begin(), distances.end()));
  rows.resize(most);
  std::ranges::sort(rows);
  return rows;
}

}  // namespace synthwatch::reconstruction
