#pragma once

#include <optional>

#include "base/sequences.hpp"
#include "synthwatch/estimate.hpp"
#include "table/frame.hpp"

namespace synthwatch {

struct OrderEvidence {
  /// Each release row is compared with the training row in its place and the 8 around that.
  static constexpr std::size_t compared = 9;

  /// The share of release rows for which the row in their place is the nearest of those.
  Estimate aligned;
  /// The share of the rows that are in their place, beyond chance. Ties count as neither.
  Estimate excess;
  /// The training rows that are nearest alone.
  Indices train_rows;
  double p_value = 1;
  /// The columns that keep the order, if whole rows do not show it.
  Indices columns;
};

/// Tests whether release row i is nearer to training row i than to the rows around it, following the offset
/// as deleted or added rows shift it. Columns by which both tables are sorted, or that repeat with a period,
/// are left out, since they line up anyway. Returns nothing if there are too few rows or no column is left.
std::optional<OrderEvidence> compare_order(const Frame& train, const Frame& release);

/// The same, and then for single columns, which the others would drown. The p-value allows for both.
std::optional<OrderEvidence> compare_order_by_column(const Frame& train, const Frame& release);

}  // namespace synthwatch
