#include "kernels/spatial_order.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "base/parallel.hpp"

namespace synthwatch {
namespace {

struct KeyedCell {
  float cell;
  std::uint32_t row;
};

/// The column that adds most to the values of a few pairs. No number counts for more than a far pair does, so
/// that a column with one outlier is not chosen.
std::size_t widest_column(const Points& points, PairTerm term, std::span<const KeyedCell> rows,
                          std::vector<float>& spreads) {
  const std::size_t pairs = std::min<std::size_t>(rows.size() / 2, 24);
  const std::size_t numbers = points.cells.columns() - points.codes;
  const float cap = term == PairTerm::squared ? 3 : 1;
  // A box bounds a code only if the query's level is outside its range, so a code counts for less than it
  // adds. These shares pruned best on a census and on simulated tables; a logarithm magnifies small
  // differences.
  const float code_spread = points.mismatch * (term == PairTerm::log_rank ? 0.1F : 0.6F);
  spreads.assign(points.cells.columns(), 0);
  for (std::size_t pair = 0; pair < pairs; ++pair) {
    const std::size_t place = pair * (rows.size() / 2 / pairs);
    const float* a = points.cells.row(rows[place].row).data();
    const float* b = points.cells.row(rows[place + rows.size() / 2].row).data();
    for (std::size_t i = 0; i < numbers; ++i)
      spreads[i] += std::min(std::abs(a[i] - b[i]), cap) + 1e-3F * std::abs(a[i] - b[i]);
    for (std::size_t i = numbers; i < spreads.size(); ++i) spreads[i] += a[i] == b[i] ? 0 : code_spread;
  }
  return std::ranges::max_element(spreads) - spreads.begin();
}

/// Moves the `count` smallest cells to the front. Unlike std::nth_element it does not branch on the data.
void select_smallest(std::span<KeyedCell> rows, std::size_t count) {
  const auto move_to_front = [&](const auto& belongs) {
    std::size_t size = 0;
    for (KeyedCell& entry : rows) {
      const bool moves = belongs(entry.cell);
      std::swap(entry, rows[size]);
      size += moves ? 1 : 0;
    }
    return size;
  };
  while (count > 0 && count < rows.size()) {
    std::array samples{rows[rows.size() / 4].cell, rows[rows.size() / 2].cell,
                       rows[3 * rows.size() / 4].cell};
    const float pivot =
        std::clamp(samples[1], std::min(samples[0], samples[2]), std::max(samples[0], samples[2]));
    std::size_t front = move_to_front([&](float cell) { return cell < pivot; });
    if (front >= count) {
      rows = rows.first(front);
      continue;
    }
    if (front == 0) front = move_to_front([&](float cell) { return !(cell > pivot); });
    rows = rows.subspan(front);
    count -= std::min(count, front);
  }
}

void split_rows(const Points& points, PairTerm term, std::size_t leaf_rows, std::span<KeyedCell> rows,
                std::vector<float>& scratch) {
  if (rows.size() <= leaf_rows) return;
  const std::size_t column = widest_column(points, term, rows, scratch);
  for (KeyedCell& entry : rows) entry.cell = points.cells(entry.row, column);
  const std::size_t front = leaf_rows * std::bit_floor((rows.size() - 1) / leaf_rows);
  select_smallest(rows, front);
  const std::array parts{rows.first(front), rows.subspan(front)};
  if (rows.size() < 8192) {
    for (const std::span<KeyedCell> part : parts) split_rows(points, term, leaf_rows, part, scratch);
    return;
  }
  parallel_for(2, [&](std::size_t i) {
    std::vector<float> own_scratch;
    split_rows(points, term, leaf_rows, parts[i], own_scratch);
  });
}

}  // namespace

Indices spatial_order(const Points& points, PairTerm term, std::size_t leaf_rows) {
  auto rows = tabulate(points.rows(), [](std::size_t row) {
    return KeyedCell{0, static_cast<std::uint32_t>(row)};
  });
  std::vector<float> scratch;
  if (points.cells.columns() > 0) split_rows(points, term, leaf_rows, rows, scratch);
  return tabulate(rows.size(), [&](std::size_t i) { return std::size_t{rows[i].row}; });
}

}  // namespace synthwatch
