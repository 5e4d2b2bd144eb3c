#pragma once

#include <functional>
#include <vector>

#include "base/sequences.hpp"
#include "kernels/scan.hpp"

namespace synthwatch {

/// The candidates, of whom the targets are the first, and the release under one encoding.
struct Encoded {
  Points candidates;
  Points release;
  PairTerm term = PairTerm::squared;
};

/// Nearest rows with their values as costs: logarithms that compare across queries and directions.
Neighbours scan_costs(const Points& queries, const Points& base, const ScanRequest& request);

inline Neighbours nearest_costs(const Points& queries, const Points& base, PairTerm term, std::size_t k) {
  return scan_costs(queries, base, {.term = term, .neighbours = k});
}

/// Turns squared distances into such costs.
Neighbours as_costs(Neighbours squares);

/// Who else is near the release rows that are near a target.
class Rivalry {
 public:
  /// How many of a target's nearest release rows are looked at.
  static constexpr std::size_t depth = 4;
  static constexpr std::size_t rivals = 12;

  /// `near` has each target's nearest release rows.
  Rivalry(const Encoded& encoded, const Neighbours& near);
  /// The same, with only those release rows encoded that are looked at.
  Rivalry(const Neighbours& near, const Points& all_candidates, PairTerm term,
          const std::function<Points(const Indices&)>& encode_release);

  /// The release rows that were looked at, and the candidates nearest to each.
  Indices release_rows;
  Neighbours candidates;
  /// For each target and each of its nearest release rows, the position in `release_rows`.
  Matrix<std::size_t> places;
};

/// The distinct release rows among the first `count` neighbours of the given queries, and each neighbour's
/// position among them.
std::pair<Indices, Matrix<std::size_t>> distinct_neighbours(const Neighbours& near,
                                                            std::span<const std::size_t> queries,
                                                            std::size_t count);

/// The mean of a list's costs from the second on, or its only cost.
double later_cost(std::span<const float> costs, std::size_t most = SIZE_MAX);

}  // namespace synthwatch
