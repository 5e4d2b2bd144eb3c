#include "attacks/membership/matching.hpp"

#include <cmath>

namespace synthwatch {

Neighbours as_costs(Neighbours squares) {
  // It keeps the cost of a copy finite, and lies below the rounding of most tables.
  constexpr float least_square = 1e-6F;
  for (float& value : squares.values.values()) value = std::log(value + least_square);
  return squares;
}

Neighbours scan_costs(const Points& queries, const Points& base, const ScanRequest& request) {
  Neighbours near = scan(queries, base, request).neighbours;
  if (request.term != PairTerm::log_rank) return as_costs(std::move(near));
  // Charging an unequal code differs from crediting an equal one by the sum of the query's weights.
  for (std::size_t query = 0; query < queries.rows(); ++query) {
    const std::span<const float> weights = queries.weights.row(query).last(queries.codes);
    const float credit = std::reduce(weights.begin(), weights.end());
    for (float& value : near.values.row(query)) value -= credit;
  }
  return near;
}

std::pair<Indices, Matrix<std::size_t>> distinct_neighbours(const Neighbours& near,
                                                            std::span<const std::size_t> queries,
                                                            std::size_t count) {
  Indices rows;
  Matrix<std::size_t> places(queries.size(), std::min(count, near.count()));
  Indices place_of(std::ranges::max(near.rows.values()) + 1, SIZE_MAX);
  for (std::size_t i = 0; i < places.rows(); ++i) {
    for (std::size_t j = 0; j < places.columns(); ++j) {
      const std::size_t row = near.rows(queries[i], j);
      if (place_of[row] == SIZE_MAX) {
        place_of[row] = rows.size();
        rows.push_back(row);
      }
      places(i, j) = place_of[row];
    }
  }
  return {std::move(rows), std::move(places)};
}

Rivalry::Rivalry(const Encoded& encoded, const Neighbours& near)
    : Rivalry(near, encoded.candidates, encoded.term,
              [&](const Indices& rows) { return encoded.release.take(rows); }) {}

Rivalry::Rivalry(const Neighbours& near, const Points& all_candidates, PairTerm term,
                 const std::function<Points(const Indices&)>& encode_release) {
  std::tie(release_rows, places) = distinct_neighbours(near, first_indices(near.rows.rows()), depth);
  candidates = nearest_costs(encode_release(release_rows), all_candidates, term, rivals);
}

double later_cost(std::span<const float> costs, std::size_t most) {
  const std::span<const float> later =
      costs.size() > 1 ? costs.first(std::min(most, costs.size())).subspan(1) : costs;
  return later.empty() ? 0 : std::reduce(later.begin(), later.end(), 0.0) / static_cast<double>(later.size());
}

}  // namespace synthwatch
