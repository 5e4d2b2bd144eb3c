#include "measures/borrowed_rows.hpp"

#include <algorithm>
#include <array>

#include "stats/intervals.hpp"

namespace synthwatch {
namespace {

/// Rows are counted if luck explains them at most this well.
constexpr std::array luck_levels{0.2, 0.03, 0.003};
/// A generator that favours common values has more such rows than real tables, but not this many times more.
constexpr double honest_excess = 3;

struct RowLuck {
  /// The chance that the holdout has every value of the row that the training table lacks.
  double chance = 1;
  bool is_borrowed = true;
};

std::vector<RowLuck> luck_of_rows(std::span<const ColumnOrigins> columns,
                                  std::vector<CellOrigin> ColumnOrigins::*table) {
  std::vector<RowLuck> rows;
  for (const ColumnOrigins& column : columns) {
    const std::vector<CellOrigin>& cells = column.*table;
    rows.resize(std::max(rows.size(), cells.size()));
    for (std::size_t row = 0; row < cells.size(); ++row) {
      if (cells[row] != CellOrigin::training_table) rows[row].chance *= column.chance;
      if (cells[row] == CellOrigin::nowhere) rows[row].is_borrowed = false;
    }
  }
  return rows;
}

struct BorrowedCount {
  double rows = 0;
  double borrowed = 0;
  double expected = 0;
};

BorrowedCount count_borrowed(const std::vector<RowLuck>& rows, double level) {
  BorrowedCount count;
  for (const RowLuck& row : rows) {
    if (row.chance <= level)
      count = {count.rows + 1, count.borrowed + (row.is_borrowed ? 1 : 0), count.expected + row.chance};
  }
  return count;
}

}  // namespace

double p_of_borrowed_rows(std::span<const ColumnOrigins> columns) {
  const std::vector<RowLuck> release = luck_of_rows(columns, &ColumnOrigins::release);
  const std::vector<RowLuck> train = luck_of_rows(columns, &ColumnOrigins::train);
  double least = 1;
  for (const double level : luck_levels) {
    const BorrowedCount found = count_borrowed(release, level);
    const BorrowedCount control = count_borrowed(train, level);
    if (found.borrowed == 0) continue;
    const double dependence = std::max(1.0, (control.borrowed + 2) / (control.expected + 1));
    // Duplicate records are borrowed however unlikely their values are, so their rate is a floor.
    const double duplicates = (control.borrowed + 1) / (control.rows + 1);
    const double rate = honest_excess * std::max(dependence * found.expected / found.rows, duplicates);
    if (rate < 1) least = std::min(least, binomial_tail(found.borrowed, found.rows, rate));
  }
  return std::min(1.0, least * luck_levels.size());
}

}  // namespace synthwatch
