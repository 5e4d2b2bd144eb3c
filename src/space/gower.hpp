#pragma once

#include <span>
#include <vector>

#include "base/sequences.hpp"
#include "kernels/scan.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// Gower's distance, as a sum over columns: |difference| / range for numbers and codes, 0 or 1 for
/// categories. A missing value is at 0 from a missing value and at 1 from any value.
class Gower {
 public:
  /// The ranges are those of both frames together.
  Gower(const Frame& first, const Frame& second);

  /// Those of the columns that hold more than one value, a missing value being a value.
  [[nodiscard]] Indices varied(std::span<const std::size_t> columns) const;

  /// The column's smallest and largest value. Both are 0 if it holds only missing values.
  [[nodiscard]] double low(std::size_t column) const { return axes_[column].low; }
  [[nodiscard]] double high(std::size_t column) const { return axes_[column].high; }

  /// What one column adds to the distance between two of its cells.
  [[nodiscard]] double term(std::size_t column, double a, double b) const;

  /// The k nearest base rows of each query, on the given columns.
  [[nodiscard]] Neighbours nearest_on(const Frame& queries, const Frame& base,
                                      std::span<const std::size_t> columns, std::size_t k) const;

  /// For each of `left_out`, which are among `columns`, the k nearest base rows on the other columns. The
  /// column that is left out has no say, not even among ties.
  [[nodiscard]] std::vector<Neighbours> nearest_without(const Frame& queries, const Frame& base,
                                                        std::span<const std::size_t> columns,
                                                        std::span<const std::size_t> left_out,
                                                        std::size_t k) const;

 private:
  struct Axis {
    bool is_category = false;
    bool varies = false;
    double low = 0;
    double high = 0;

    /// From 0 at `low` to 1 at `high`.
    [[nodiscard]] double position(double value) const;
  };

  /// Categories last, as the tile loop wants them.
  [[nodiscard]] Indices arranged(std::span<const std::size_t> columns) const;
  [[nodiscard]] Points points(const Frame& frame, std::span<const std::size_t> arranged_columns) const;

  std::vector<Axis> axes_;
};

}  // namespace synthwatch
