#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace synthwatch {

/// Where a cell's value is found, apart from the row's own person.
enum class CellOrigin : std::uint8_t {
  training_table,  ///< Or the cell is missing, or its row is not counted.
  holdout_alone,
  nowhere,
};

/// The origins of one column's cells.
struct ColumnOrigins {
  /// The share of the values that the training table lacks which chance finds in the holdout.
  double chance = 1;
  std::vector<CellOrigin> train;
  std::vector<CellOrigin> release;
};

/// A tree synthesizer that saw the holdout makes rows in which every value that the training table lacks is
/// the holdout's. This tests whether the release has too many such rows, which shows even if no single column
/// does. Training rows stand in for it, to allow for columns that go together. Returns a p-value.
double p_of_borrowed_rows(std::span<const ColumnOrigins> columns);

}  // namespace synthwatch
