#include "space/mixed_space.hpp"

#include <set>

#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

MixedSpace::MixedSpace(const Frame& basis, bool scaled) {
  std::vector<double> spreads;
  for (std::size_t column = 0; column < basis.width(); ++column) {
    const std::vector<double> values = without_missing(basis.columns[column]);
    if (basis.field(column).is_discrete()) {
      std::set<double> codes;
      if (basis.field(column).kind == FieldKind::code) codes.insert(values.begin(), values.end());
      axes_.push_back({.column = column, .role = Role::level, .codes = {codes.begin(), codes.end()}});
      continue;
    }
    if (values.size() < basis.rows) axes_.push_back({column, Role::flag});
    const double spread = standard_deviation(values);
    if (!std::isnormal(spread) || std::ranges::min(values) == std::ranges::max(values)) continue;
    axes_.push_back({column, Role::number, mean(values), scaled ? 1 / spread : 1});
    spreads.push_back(scaled ? 1 : spread);
  }
  std::stable_partition(axes_.begin(), axes_.end(),
                        [](const Axis& axis) { return axis.role == Role::number; });
  numbers_ = spreads.size();
  if (numbers_ > 0) mismatch_ = std::pow(to_cell(median(spreads)), 2.0F);
}

float MixedSpace::Axis::operator()(double cell) const {
  if (role == Role::number) return is_missing(cell) ? 0 : to_cell((cell - centre) * scale);
  if (role == Role::flag) return is_missing(cell) ? 1 : 0;
  if (codes.empty() || is_missing(cell)) return level_code(to_cell(cell));
  const auto found = std::ranges::lower_bound(codes, cell);
  return found != codes.end() && *found == cell ? static_cast<float>(found - codes.begin()) : -2;
}

Points MixedSpace::blank(std::size_t rows) const {
  return {.cells = {rows, axes_.size()}, .codes = axes_.size() - numbers_, .mismatch = mismatch_};
}

void MixedSpace::place(std::span<const double> row, std::span<float> point) const {
  std::ranges::transform(axes_, point.begin(), [&](const Axis& axis) { return axis(row[axis.column]); });
}

Points MixedSpace::operator()(const Frame& frame) const {
  Points points = blank(frame.rows);
  for (std::size_t row = 0; row < frame.rows; ++row) {
    std::ranges::transform(axes_, points.cells.row(row).begin(),
                           [&](const Axis& axis) { return axis(frame(row, axis.column)); });
  }
  return points;
}

}  // namespace synthwatch
