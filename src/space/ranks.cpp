#include "space/ranks.hpp"

#include <cmath>

#include "base/parallel.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

Points with_codes(const Ranked& ranked, std::size_t codes) {
  Points points{.cells = ranked.ranks, .codes = codes, .weights = ranked.frequencies};
  for (std::size_t row = 0; row < points.rows(); ++row) {
    for (float& weight : points.weights.row(row).last(codes)) weight = -std::log(weight);
  }
  return points;
}

}  // namespace

Points Ranked::shared_values() const {
  return with_codes(*this, ranks.columns());
}

Points Ranked::closeness(float slack) const {
  Points points = with_codes(*this, categories);
  for (std::size_t row = 0; row < points.rows(); ++row) {
    for (float& weight : points.weights.row(row).first(ranks.columns() - categories))
      weight = std::min(weight + slack, 1.0F);
  }
  return points;
}

std::array<Ranked, 2> rank_together(const Frame& first, const Frame& second) {
  Indices columns = first_indices(first.width());
  const std::size_t categories =
      columns.end() - std::stable_partition(columns.begin(), columns.end(), [&](std::size_t column) {
        return first.field(column).kind == FieldKind::number || first.field(column).kind == FieldKind::code;
      });
  // Each column is a row here, so that threads write apart.
  std::array<Ranked, 2> ranked{
      Ranked{{columns.size(), first.rows}, {columns.size(), first.rows}, categories},
      Ranked{{columns.size(), second.rows}, {columns.size(), second.rows}, categories}};
  parallel_for(columns.size(), [&](std::size_t i) {
    std::vector<double> values = with_missing_lowest(first.columns[columns[i]]);
    std::ranges::copy(with_missing_lowest(second.columns[columns[i]]), std::back_inserter(values));
    for_each_tie(values, [&](std::span<const std::size_t> tied, double rank) {
      const double frequency =
          std::max(static_cast<double>(tied.size()) / static_cast<double>(values.size()), 1e-6);
      for (const std::size_t place : tied) {
        Ranked& part = ranked[place < first.rows ? 0 : 1];
        const std::size_t row = place < first.rows ? place : place - first.rows;
        part.ranks(i, row) = static_cast<float>(rank);
        part.frequencies(i, row) = static_cast<float>(frequency);
      }
    });
  });
  for (Ranked& part : ranked) {
    part.ranks = part.ranks.transposed();
    part.frequencies = part.frequencies.transposed();
  }
  return ranked;
}

}  // namespace synthwatch
