#include "generators/aim/junction_tree.hpp"

#include <cmath>
#include <cstdint>
#include <utility>

namespace synthwatch {
namespace {

/// The graph that links the columns of each set, from which columns are eliminated one by one.
class ColumnGraph {
 public:
  ColumnGraph(std::span<const Indices> sets, std::size_t columns)
      : is_linked_(columns * columns), neighbours_(columns) {
    for (const Indices& set : sets) link_all(set);
  }

  [[nodiscard]] const Indices& neighbours(std::size_t column) const { return neighbours_[column]; }

  /// Whether eliminating the column would add no link.
  [[nodiscard]] bool is_simplicial(std::size_t column) const {
    const Indices& around = neighbours_[column];
    for (std::size_t i = 1; i < around.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (is_linked_[around[i] * neighbours_.size() + around[j]] == 0) return false;
      }
    }
    return true;
  }

  /// Links the column's neighbours to each other in its place. Its own list stays as it is from now on.
  void eliminate(std::size_t column) {
    link_all(neighbours_[column]);
    for (const std::size_t other : neighbours_[column]) std::erase(neighbours_[other], column);
  }

 private:
  void link_all(const Indices& set) {
    for (const std::size_t a : set) {
      for (const std::size_t b : set) {
        if (a != b && std::exchange(is_linked_[a * neighbours_.size() + b], 1) == 0)
          neighbours_[a].push_back(b);
      }
    }
  }

  std::vector<std::uint8_t> is_linked_;
  std::vector<Indices> neighbours_;
};

/// Eliminates every column: those that add no link while there are any, or else that with the smallest
/// clique.
Indices eliminate_all(ColumnGraph& graph, const Indices& sizes) {
  Indices order;
  std::vector<bool> is_gone(sizes.size());
  Indices to_check = first_indices(sizes.size());
  const auto eliminate = [&](std::size_t column) {
    graph.eliminate(column);
    is_gone[column] = true;
    order.push_back(column);
    to_check.insert(to_check.end(), graph.neighbours(column).begin(), graph.neighbours(column).end());
  };
  const auto cost = [&](std::size_t column) {
    return is_gone[column] ? HUGE_VAL
                           : cells_of(graph.neighbours(column), sizes) * static_cast<double>(sizes[column]);
  };
  while (order.size() < sizes.size()) {
    if (to_check.empty()) {
      eliminate(std::ranges::min(first_indices(sizes.size()), {}, cost));
      continue;
    }
    const std::size_t column = to_check.back();
    to_check.pop_back();
    if (!is_gone[column] && graph.is_simplicial(column)) eliminate(column);
  }
  return order;
}

}  // namespace

double cells_of(std::span<const std::size_t> columns, const Indices& sizes) {
  double cells = 1;
  for (const std::size_t column : columns) cells *= static_cast<double>(sizes[column]);
  return cells;
}

std::vector<Clique> junction_tree(std::span<const Indices> sets, const Indices& sizes) {
  ColumnGraph graph(sets, sizes.size());
  const Indices order = eliminate_all(graph, sizes);
  Indices turn(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) turn[order[i]] = i;
  // Going backwards, a column's neighbours all lie in the clique of the one that was eliminated first.
  std::vector<Clique> cliques;
  Indices home(order.size());
  for (std::size_t i = order.size(); i-- > 0;) {
    const std::size_t column = order[i];
    const Indices& around = graph.neighbours(column);
    const std::size_t parent =
        around.empty() ? 0
                       : home[std::ranges::min(around, {}, [&](std::size_t other) { return turn[other]; })];
    const bool extends_parent = !around.empty() && cliques[parent].columns.size() == around.size();
    if (!extends_parent) cliques.push_back({around, around.size(), parent});
    home[column] = extends_parent ? parent : cliques.size() - 1;
    cliques[home[column]].columns.push_back(column);
  }
  return cliques;
}

}  // namespace synthwatch
