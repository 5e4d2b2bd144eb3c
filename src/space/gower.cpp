#include "space/gower.hpp"

#include <bit>

#include "base/parallel.hpp"
#include "space/standardiser.hpp"

namespace synthwatch {

Gower::Gower(const Frame& first, const Frame& second) {
  for (std::size_t column = 0; column < first.width(); ++column) {
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    bool has_missing = false;
    for (const Frame* frame : {&first, &second}) {
      for (const double value : frame->columns[column].values) {
        has_missing |= is_missing(value);
        low = std::min(low, value);  // A missing value compares false, so it changes neither.
        high = std::max(high, value);
      }
    }
    const bool has_value = low <= high;
    axes_.push_back({.is_category = first.field(column).kind == FieldKind::category,
                     .varies = has_value && (low < high || has_missing),
                     .low = has_value ? low : 0,
                     .high = has_value ? high : 0});
  }
}

double Gower::Axis::position(double value) const {
  const double half_range = high / 2 - low / 2;  // Halves cannot overflow.
  return half_range > 0 ? std::clamp((value / 2 - low / 2) / half_range, 0.0, 1.0) : 0;
}

Indices Gower::varied(std::span<const std::size_t> columns) const {
  return gather(columns,
                indices_where(columns.size(), [&](std::size_t i) { return axes_[columns[i]].varies; }));
}

double Gower::term(std::size_t column, double a, double b) const {
  const Axis& axis = axes_[column];
  if (axis.is_category || is_missing(a) || is_missing(b)) return same_cell(a, b) ? 0 : 1;
  return std::abs(axis.position(a) - axis.position(b));
}

Indices Gower::arranged(std::span<const std::size_t> columns) const {
  Indices order(columns.begin(), columns.end());
  std::stable_partition(order.begin(), order.end(),
                        [&](std::size_t column) { return !axes_[column].is_category; });
  return order;
}

Points Gower::points(const Frame& frame, std::span<const std::size_t> arranged_columns) const {
  // On this grid every sum of terms is exact in a float. Otherwise, taking a column's term off a total would
  // leave a rounding error that depends on that column, and break ties by the secret.
  const double steps = 0x1p24 / static_cast<double>(std::bit_ceil(axes_.size() + 1));
  Points points{.cells = {frame.rows, arranged_columns.size()}};
  for (const std::size_t column : arranged_columns) points.codes += axes_[column].is_category ? 1 : 0;
  parallel_blocks(frame.rows, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < arranged_columns.size(); ++i) {
      const Axis& axis = axes_[arranged_columns[i]];
      for (std::size_t row = begin; row < end; ++row) {
        const double cell = frame(row, arranged_columns[i]);
        points.cells(row, i) = axis.is_category || is_missing(cell)
                                   ? level_code(cell)
                                   : static_cast<float>(std::rint(axis.position(cell) * steps) / steps);
      }
    }
  });
  return points;
}

Neighbours Gower::nearest_on(const Frame& queries, const Frame& base, std::span<const std::size_t> columns,
                             std::size_t k) const {
  const Indices order = arranged(columns);
  return nearest(points(queries, order), points(base, order), k, PairTerm::gower);
}

std::vector<Neighbours> Gower::nearest_without(const Frame& queries, const Frame& base,
                                               std::span<const std::size_t> columns,
                                               std::span<const std::size_t> left_out, std::size_t k) const {
  Indices order = arranged(columns);
  if (left_out.size() == 1) {
    std::erase(order, left_out[0]);
    return {nearest_on(queries, base, order, k)};
  }
  ScanResult found = scan(points(queries, order), points(base, order),
                          {.term = PairTerm::gower, .neighbours = k, .leave_each_column_out = true});
  return tabulate(left_out.size(), [&](std::size_t i) {
    return std::move(found.without_column[std::ranges::find(order, left_out[i]) - order.begin()]);
  });
}

}  // namespace synthwatch
