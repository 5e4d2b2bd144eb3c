#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "base/sequences.hpp"

namespace synthwatch {

/// A table whose cells are bin numbers. In any table of counts or shares over some of its columns, the last
/// column varies fastest.
struct BinnedTable {
  /// Each column's number of bins.
  Indices sizes;
  std::vector<std::vector<std::uint8_t>> columns;

  [[nodiscard]] std::size_t rows() const { return columns.front().size(); }
};

/// Each row's cell in the table of these columns.
std::vector<std::uint32_t> cells_of_rows(const BinnedTable& table, std::span<const std::size_t> columns);

/// The marginal of one, two or three columns.
std::vector<std::uint32_t> count_rows(const BinnedTable& table, std::span<const std::size_t> columns);

/// Gives each row an outcome. The rows of group g get those of `weights_of(g)` in random order, and in its
/// proportions but for rounding, so a sample adds almost no noise of its own.
std::vector<std::uint32_t> deal_outcomes(
    std::span<const std::uint32_t> group_of_row, std::size_t groups,
    const std::function<std::span<const double>(std::size_t)>& weights_of, Random& random);

}  // namespace synthwatch
