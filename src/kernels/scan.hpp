#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"

namespace synthwatch {

/// Rows as the tile loop compares them: `codes` columns that are only equal or unequal come last, after the
/// numbers. Every cell is finite and at most `largest_cell` in size.
struct Points {
  Matrix<float> cells;
  std::size_t codes = 0;
  /// What each unequal code adds to a pair's value...
  float mismatch = 1;
  /// ...unless the queries have a weight for each cell.
  Matrix<float> weights;

  [[nodiscard]] std::size_t rows() const { return cells.rows(); }
  [[nodiscard]] Points take(std::span<const std::size_t> rows) const {
    return {cells.take(rows), codes, mismatch, weights.rows() == 0 ? weights : weights.take(rows)};
  }
};

/// Sums of squares of such cells stay finite in a float.
inline constexpr float largest_cell = 1e12F;

/// What a number adds to a pair's value, for a query cell x and a base cell y.
enum class PairTerm {
  squared,  ///< (x - y)^2, so a copy is at exactly 0.
  gower,  ///< min(|x - y|, 1). With values in [0, 1] and a missing value as -1, a missing value matches only
          ///< a missing value.
  log_rank,  ///< ln(|x - y| + the weight of x), for cells in [0, 1] and weights in [1e-6, 1].
};

/// What to collect from each query's values. One pass serves all that is asked for.
struct ScanRequest {
  PairTerm term = PairTerm::squared;
  /// The base rows of smallest value. Fewer are returned if the base has too few.
  std::size_t neighbours = 0;
  /// Also the neighbours with each column left out in turn. For `gower` only.
  bool leave_each_column_out = false;
  /// For each radius, the number of base rows whose value is below it.
  std::vector<float> radii;
  /// If given, the base row that each query skips: itself.
  std::span<const std::size_t> own_rows;
  /// If the base has more rows, each query searches only about this many: those in the boxes nearest to it.
  /// It may then miss some neighbours. Its result still depends on nothing but itself and the base.
  std::size_t most_rows = SIZE_MAX;
};

/// A row for each query, nearest first. Of equal values the lower base row comes first.
struct Neighbours {
  Matrix<std::uint32_t> rows;
  Matrix<float> values;

  [[nodiscard]] std::size_t count() const { return rows.columns(); }
};

struct ScanResult {
  Neighbours neighbours;
  /// One for each column of the points.
  std::vector<Neighbours> without_column;
  Matrix<std::uint32_t> counts;
};

/// Gives what comparing every query with every base row would, on all threads, in memory linear in the rows.
ScanResult scan(const Points& queries, const Points& base, const ScanRequest& request);

/// The k nearest base rows of each query. Values are squared distances, for the default term.
Neighbours nearest(const Points& queries, const Points& base, std::size_t k,
                   PairTerm term = PairTerm::squared);

/// The k nearest other rows of each row. A twin is another row.
Neighbours nearest_others(const Points& points, std::size_t k, PairTerm term = PairTerm::squared);

}  // namespace synthwatch
