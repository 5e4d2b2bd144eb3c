#include "space/standardiser.hpp"

#include "base/parallel.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

std::vector<double> without_missing(const Series& series) {
  std::vector<double> values = series.values;
  std::erase_if(values, is_missing);
  return values;
}

std::vector<double> with_missing_lowest(const Series& series) {
  std::vector<double> values = series.values;
  std::ranges::replace_if(values, is_missing, -HUGE_VAL);
  return values;
}

double Standardiser::Axis::raw(double cell) const {
  if (role == Role::flag) return is_missing(cell) ? 1 : 0;
  return is_missing(cell) ? fill : cell;
}

Standardiser::Standardiser(const Frame& basis, const Frame& fallback) {
  for (std::size_t column = 0; column < basis.width(); ++column) {
    const FieldKind kind = basis.field(column).kind;
    if (kind != FieldKind::number && kind != FieldKind::code) {
      add_axis({column, Role::category, level_code(missing)}, basis, fallback);
      continue;
    }
    Axis axis{column, kind == FieldKind::code ? Role::code : Role::number};
    const bool has_missing = std::ranges::any_of(basis.columns[column].values, is_missing) ||
                             std::ranges::any_of(fallback.columns[column].values, is_missing);
    if (has_missing) {
      const std::vector<double> present = without_missing(basis.columns[column]);
      axis.fill = median(present.empty() ? without_missing(fallback.columns[column]) : present);
    }
    add_axis(axis, basis, fallback);
    if (has_missing) add_axis({column, Role::flag}, basis, fallback);
  }
  std::stable_partition(axes_.begin(), axes_.end(),
                        [](const Axis& axis) { return axis.role != Role::category; });
}

void Standardiser::add_axis(Axis axis, const Frame& basis, const Frame& fallback) {
  const auto raw_values = [&](const Frame& frame) {
    std::vector<double> values = frame.columns[axis.column].values;
    for (double& value : values) value = axis.raw(value);
    return values;
  };
  const auto is_constant = [](const std::vector<double>& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to()) == values.end();
  };
  std::vector<double> values = raw_values(basis);
  axis.centre = mean(values);
  if (is_constant(values)) {
    std::vector<double> others = raw_values(fallback);
    if (is_constant(others) && !values.empty()) others.push_back(values[0]);
    if (is_constant(others)) return;
    values = std::move(others);
  }
  axis.scale = 1 / standard_deviation(values);
  if (std::isnormal(axis.scale)) axes_.push_back(axis);
}

Matrix<float> Standardiser::encode(const Frame& frame, const std::vector<Axis>& axes) {
  Matrix<float> encoded(frame.rows, axes.size());
  parallel_blocks(frame.rows, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < axes.size(); ++i) {
      const Axis axis = axes[i];
      for (std::size_t row = begin; row < end; ++row) {
        const double cell = (axis.raw(frame(row, axis.column)) - axis.centre) * axis.scale;
        encoded(row, i) = static_cast<float>(std::clamp<double>(cell, -largest_cell, largest_cell));
      }
    }
  });
  return encoded;
}

Matrix<float> Standardiser::ordinal(const Frame& frame) const {
  return encode(frame, axes_);
}

Points Standardiser::one_hot(const Frame& frame) const {
  const std::size_t codes = std::ranges::count(axes_, Role::category, &Axis::role);
  return {.cells = ordinal(frame), .codes = codes, .mismatch = 2};
}

Points Standardiser::numbers_only(const Frame& frame) const {
  std::vector<Axis> numbers = axes_;
  std::erase_if(numbers, [](const Axis& axis) { return axis.role != Role::number; });
  return {encode(frame, numbers)};
}

}  // namespace synthwatch
