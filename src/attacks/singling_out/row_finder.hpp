#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "base/sequences.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// A cell in the order that clauses use, where a missing value lies above every value.
inline double missing_last(double cell) {
  return is_missing(cell) ? std::numeric_limits<double>::infinity() : cell;
}

/// low <= missing_last(cell) <= high
struct Clause {
  std::size_t column;
  double low;
  double high;
};

/// All of its clauses hold.
using Condition = std::vector<Clause>;

/// Finds the rows that meet a condition. Bit sets of binned cells rule out 64 rows at a step, and only the
/// rest are compared. It takes about 4 bytes a cell, and the frame must outlive it.
class RowFinder {
 public:
  /// Conditions may use only these columns.
  RowFinder(const Frame& frame, std::span<const std::size_t> columns);

  /// The first `most` such rows, in order.
  [[nodiscard]] Indices find(const Condition& condition, std::size_t most = SIZE_MAX) const;

 private:
  struct BinnedColumn {
    /// The smallest cell of each bin but the first.
    std::vector<double> edges;
    /// Row b has a bit for each table row that lies in a bin below b.
    Matrix<std::uint64_t> below;
    /// How many bits each of those rows has set.
    Indices rows_below;
  };

  [[nodiscard]] BinnedColumn binned(std::span<const double> cells) const;
  [[nodiscard]] bool meets(std::size_t row, const Condition& condition) const;

  const Frame& frame_;
  std::size_t words_;
  std::vector<BinnedColumn> columns_;
};

}  // namespace synthwatch
