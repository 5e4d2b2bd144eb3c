#pragma once

#include "attacks/membership/view.hpp"

// Some generators keep no row, only statistics of all rows. These attacks fit the same statistics to the
// release, and ask whether a target is likelier under them than under those of the other candidates.
namespace synthwatch {

/// The tree of two-column marginals with the most mutual information, as MST and Chow and Liu choose it.
Scores marginal_tree(const View& view);
/// Each column given two or three others, as in PrivBayes and DataSynthesizer.
Scores marginal_network(const View& view);
/// Every two-column marginal, weighed by how closely the release follows the candidates in it.
Scores marginal_pairs(const View& view);
/// The covariance of the columns' normal scores.
Scores copula(const View& view);

/// Other sums over the marginals of one and two columns, for `combined` to weigh.
std::vector<Scores> marginal_clues(const View& view);

}  // namespace synthwatch
