#pragma once

#include <array>

#include "kernels/scan.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// Cells as their place among all of a column's cells, which no monotone recoding changes.
struct Ranked {
  /// The mid-rank, in (0, 1). Equal cells, and only those, have equal ranks. Missing values rank lowest.
  Matrix<float> ranks;
  /// The share of the column's cells that equal this one, and at least 1e-6.
  Matrix<float> frequencies;
  /// The columns with an order come first; these last ones are categories.
  std::size_t categories = 0;

  [[nodiscard]] Ranked take(std::span<const std::size_t> rows) const {
    return {ranks.take(rows), frequencies.take(rows), categories};
  }

  /// For the tile loop: a pair's value is the sum of -ln(frequency of the query's cell) over the unequal
  /// cells.
  [[nodiscard]] Points shared_values() const;
  /// For `PairTerm::log_rank`: a number adds ln(share of the column between the two cells + slack), and an
  /// unequal category adds what it does above.
  [[nodiscard]] Points closeness(float slack) const;
};

/// Each frame's cells, ranked among those of both.
std::array<Ranked, 2> rank_together(const Frame& first, const Frame& second);

}  // namespace synthwatch
