#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "generators/aim/binned_table.hpp"
#include "generators/aim/junction_tree.hpp"

namespace synthwatch {

/// Where a table of some columns lies in a model. It holds until the model's next `connect`.
struct Placement {
  std::size_t clique = 0;
  std::size_t cells = 0;
  /// For each cell of the clique, the table's cell.
  std::vector<std::uint32_t> cell_of;
};

/// A Markov random field over binned columns, held as the chances of each clique's own columns given those
/// that it shares with its parent. Unlike log-potentials, these cannot drift out of range in a long fit.
class GraphicalModel {
 public:
  using Tables = std::vector<std::vector<double>>;

  /// All rows are equally likely at first.
  explicit GraphicalModel(Indices sizes);

  /// The cells of all cliques, if these columns were connected.
  [[nodiscard]] double cells_with(const Indices& columns) const;
  /// Makes room for a marginal of these columns. The distribution stays the same.
  void connect(const Indices& columns);

  /// The smallest clique that holds all the columns.
  [[nodiscard]] std::optional<std::size_t> clique_with(const Indices& columns) const;
  /// Some clique must hold them.
  [[nodiscard]] Placement place(const Indices& columns) const;
  /// The chance of each cell.
  [[nodiscard]] std::vector<double> marginal(const Placement& placement) const;

  /// Multiplies the chance of each row by its cell of each factor, and normalises.
  void reweight(std::span<const Placement> placements, const Tables& factors);

  /// All that `reweight` changes.
  [[nodiscard]] const Tables& state() const { return conditionals_; }
  /// Goes back to an earlier state of the same cliques. A `reweight` must follow before the model is read.
  void restore(const Tables& state) { conditionals_ = state; }

  [[nodiscard]] BinnedTable sample(std::size_t rows, Random& random) const;

 private:
  [[nodiscard]] std::vector<Clique> tree_with(const Indices& columns) const;
  [[nodiscard]] Placement place_in(std::size_t clique, std::span<const std::size_t> columns) const;
  void adopt(std::vector<Clique> cliques);

  Indices sizes_;
  std::vector<Clique> cliques_;
  /// By column, the cliques that hold it.
  std::vector<Indices> holders_;
  /// By clique, its shared columns within its parent.
  std::vector<Placement> separators_;
  Tables conditionals_;
  Tables joints_;
};

}  // namespace synthwatch
