#pragma once

#include <span>
#include <vector>

#include "base/sequences.hpp"

namespace synthwatch {

/// A set of columns in a junction tree. A column that two cliques share is in all those between them.
struct Clique {
  /// First those that it shares with its parent, then its own.
  Indices columns;
  std::size_t shared = 0;
  /// An earlier clique. It means nothing if no column is shared.
  std::size_t parent = 0;
};

/// A tree with small cliques in which each of `sets` lies within one. `sizes` has each column's number of
/// bins. The cliques of a junction tree, given as the sets, come back as they are.
std::vector<Clique> junction_tree(std::span<const Indices> sets, const Indices& sizes);

/// The cells in a table of these columns. It is a double since it can be astronomical.
double cells_of(std::span<const std::size_t> columns, const Indices& sizes);

}  // namespace synthwatch
