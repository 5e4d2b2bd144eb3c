#pragma once

#include "attacks/membership/models/bins.hpp"

// Guesses at which columns the generator drew each column from. Each gives every column one family.
namespace synthwatch {

struct Family {
  std::size_t child;
  Indices parents;
};

/// One parent each, along the spanning forest.
std::vector<Family> tree_families(const BinnedTables& binned);

/// Two parents each, chosen on the release as generators choose them on the real table: the next column is
/// the one that shares most information with two earlier ones.
std::vector<Family> greedy_families(const BinnedTables& binned);

/// For each column by itself, the parents, three at most, that predict it best in the release. They may form
/// cycles.
std::vector<Family> predictive_families(const BinnedTables& binned);

}  // namespace synthwatch
