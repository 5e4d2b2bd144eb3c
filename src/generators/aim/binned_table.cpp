#include "generators/aim/binned_table.hpp"

#include <array>

#include "generators/aim/junction_tree.hpp"

namespace synthwatch {

std::vector<std::uint32_t> cells_of_rows(const BinnedTable& table, std::span<const std::size_t> columns) {
  std::vector<std::uint32_t> cells(table.rows());
  for (const std::size_t column : columns) {
    const auto size = static_cast<std::uint32_t>(table.sizes[column]);
    const std::uint8_t* bins = table.columns[column].data();
    for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = cells[row] * size + bins[row];
  }
  return cells;
}

std::vector<std::uint32_t> count_rows(const BinnedTable& table, std::span<const std::size_t> columns) {
  std::vector<std::uint32_t> counts(static_cast<std::size_t>(cells_of(columns, table.sizes)));
  // With fewer than three columns, the first stands in for the absent ones with a stride of 0.
  std::array<const std::uint8_t*, 3> bins{};
  bins.fill(table.columns[columns[0]].data());
  std::array<std::size_t, 3> strides{};
  for (std::size_t i = columns.size(), stride = 1; i-- > 0; stride *= table.sizes[columns[i]]) {
    bins.at(i) = table.columns[columns[i]].data();
    strides.at(i) = stride;
  }
  for (std::size_t row = 0, rows = table.rows(); row < rows; ++row)
    ++counts[bins[0][row] * strides[0] + bins[1][row] * strides[1] + bins[2][row] * strides[2]];
  return counts;
}

std::vector<std::uint32_t> deal_outcomes(
    std::span<const std::uint32_t> group_of_row, std::size_t groups,
    const std::function<std::span<const double>(std::size_t)>& weights_of, Random& random) {
  Indices starts(groups + 1);
  for (const std::uint32_t group : group_of_row) ++starts[group + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::uint32_t> decks(group_of_row.size());
  for (std::size_t group = 0; group < groups; ++group) {
    const std::span deck = std::span(decks).subspan(starts[group], starts[group + 1] - starts[group]);
    if (deck.empty()) continue;
    // Systematic sampling: evenly spaced points, from a random start, along the summed weights.
    const std::span<const double> weights = weights_of(group);
    const double spacing =
        std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(deck.size());
    double point = random.uniform() * spacing;
    std::uint32_t outcome = 0;
    for (std::uint32_t& card : deck) {
      while (point >= weights[outcome] && outcome + 1 < weights.size()) point -= weights[outcome++];
      card = outcome;
      point += spacing;
    }
    random.shuffle(deck);
  }
  return tabulate(group_of_row.size(), [&](std::size_t row) { return decks[starts[group_of_row[row]]++]; });
}

}  // namespace synthwatch
