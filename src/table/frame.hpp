#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "table/field.hpp"

namespace synthwatch {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

inline bool is_missing(double value) {
  return std::isnan(value);
}

/// Equality under which a missing value equals a missing value.
inline bool same_cell(double a, double b) {
  return a == b || (is_missing(a) && is_missing(b));
}

/// One typed column. A value is missing, a finite number or, where the field has levels, an index into them.
struct Series {
  std::shared_ptr<const Field> field;
  std::vector<double> values;
};

/// A typed table. Frames of one `Dataset` have the same fields in the same order, so their cells compare.
struct Frame {
  std::size_t rows = 0;
  std::vector<Series> columns;

  [[nodiscard]] std::size_t width() const { return columns.size(); }
  [[nodiscard]] const Field& field(std::size_t column) const { return *columns[column].field; }
  double operator()(std::size_t row, std::size_t column) const { return columns[column].values[row]; }
  double& operator()(std::size_t row, std::size_t column) { return columns[column].values[row]; }
};

Frame take_rows(const Frame& frame, std::span<const std::size_t> rows);
Frame take_columns(const Frame& frame, std::span<const std::size_t> columns);
Frame stack_rows(const Frame& top, const Frame& bottom);

/// The same 64 bits for equal cells.
std::uint64_t cell_key(double value);

/// A 64-bit hash of each row. Equal rows get equal hashes.
std::vector<std::uint64_t> row_hashes(const Frame& frame);

}  // namespace synthwatch
