#pragma once

#include "attacks/membership/models/cells.hpp"

namespace synthwatch {

/// Added to the counts of a cell, so that an empty one is not certain evidence.
inline constexpr double count_prior = 0.3;

struct ColumnPair {
  std::size_t first;
  std::size_t second;
  /// Their mutual information in the release, times its rows.
  double information = 0;
  /// How much of that independent columns would show.
  double bias = 0;
};

/// What the marginals of one and of two columns show. A cell's evidence is ln of its count in the release
/// over the count that the other candidates lead one to expect. Each list has a sum of that for each target.
struct PairStudy {
  /// Every pair, or in a wide table each column with those that correlate most with it.
  std::vector<ColumnPair> pairs;
  std::vector<double> singles;
  std::vector<double> all_pairs;
  /// The singles, and what each pair adds to its two columns.
  std::vector<double> interactions;
  /// The same, with each pair weighed by how closely the release follows the candidates in it.
  std::vector<double> kept_interactions;
};

PairStudy study_pairs(const CodedRows& rows, std::size_t targets);

/// Each column's neighbours in the spanning forest of most information, the strongest first.
std::vector<Indices> spanning_forest(std::vector<ColumnPair> pairs, std::size_t columns);

}  // namespace synthwatch
