#include "generators/aim/model.hpp"

#include <limits>
#include <utility>

namespace synthwatch {
namespace {

/// No conditional chance falls below this, so that a later measurement can revive a cell in a few steps.
constexpr double least_chance = 1e-10;

void multiply_cells(std::vector<double>& table, const Placement& placement,
                    const std::vector<double>& factor) {
  for (std::size_t cell = 0; cell < table.size(); ++cell) table[cell] *= factor[placement.cell_of[cell]];
}

/// Makes each of `parts` equal runs of the table sum to 1, and returns their former sums over the largest.
std::vector<double> normalise_runs(std::vector<double>& table, std::size_t parts) {
  const std::size_t length = table.size() / parts;
  std::vector<double> sums(parts);
  for (std::size_t part = 0; part < parts; ++part) {
    const std::span run = std::span(table).subspan(part * length, length);
    sums[part] = std::accumulate(run.begin(), run.end(), std::numeric_limits<double>::min());
    const double scale = 1 / sums[part];
    for (double& chance : run) chance = std::max(chance * scale, least_chance);
  }
  const double largest = std::ranges::max(sums);
  for (double& sum : sums) sum /= largest;
  return sums;
}

}  // namespace

GraphicalModel::GraphicalModel(Indices sizes) : sizes_(std::move(sizes)) {
  adopt(junction_tree({}, sizes_));
  reweight({}, {});
}

std::vector<Clique> GraphicalModel::tree_with(const Indices& columns) const {
  auto sets = tabulate(cliques_.size(), [&](std::size_t i) { return cliques_[i].columns; });
  sets.push_back(columns);
  return junction_tree(sets, sizes_);
}

double GraphicalModel::cells_with(const Indices& columns) const {
  double cells = 0;
  for (const Clique& clique : tree_with(columns)) cells += cells_of(clique.columns, sizes_);
  return cells;
}

void GraphicalModel::adopt(std::vector<Clique> cliques) {
  cliques_ = std::move(cliques);
  holders_.assign(sizes_.size(), {});
  separators_.clear();
  conditionals_.clear();
  for (std::size_t i = 0; i < cliques_.size(); ++i) {
    const Clique& clique = cliques_[i];
    for (const std::size_t column : clique.columns) holders_[column].push_back(i);
    separators_.push_back(clique.shared == 0
                              ? Placement{.cells = 1}
                              : place_in(clique.parent, std::span(clique.columns).first(clique.shared)));
    conditionals_.emplace_back(static_cast<std::size_t>(cells_of(clique.columns, sizes_)), 1.0);
  }
  joints_ = conditionals_;
}

void GraphicalModel::connect(const Indices& columns) {
  if (clique_with(columns)) return;
  const std::vector<Clique> former = cliques_;
  const Tables factors = std::exchange(conditionals_, {});
  adopt(tree_with(columns));
  reweight(tabulate(former.size(), [&](std::size_t i) { return place(former[i].columns); }), factors);
}

std::optional<std::size_t> GraphicalModel::clique_with(const Indices& columns) const {
  std::optional<std::size_t> best;
  for (const std::size_t clique : holders_[columns.front()]) {
    const auto is_held = [&](std::size_t column) { return contains(cliques_[clique].columns, column); };
    if (std::ranges::all_of(columns, is_held) && (!best || joints_[clique].size() < joints_[*best].size()))
      best = clique;
  }
  return best;
}

Placement GraphicalModel::place(const Indices& columns) const {
  return place_in(clique_with(columns).value(), columns);
}

Placement GraphicalModel::place_in(std::size_t clique, std::span<const std::size_t> columns) const {
  const Indices& all = cliques_[clique].columns;
  std::vector<std::uint32_t> cell_of(static_cast<std::size_t>(cells_of(all, sizes_)));
  // From the last column back, the part that is done is repeated for each further bin.
  for (std::size_t i = all.size(), done = 1; i-- > 0; done *= sizes_[all[i]]) {
    const std::size_t place = std::ranges::find(columns, all[i]) - columns.begin();
    const auto stride = static_cast<std::uint32_t>(
        place == columns.size() ? 0 : cells_of(columns.subspan(place + 1), sizes_));
    for (std::uint32_t bin = 1; bin < sizes_[all[i]]; ++bin) {
      for (std::size_t cell = 0; cell < done; ++cell)
        cell_of[bin * done + cell] = cell_of[cell] + bin * stride;
    }
  }
  return {clique, static_cast<std::size_t>(cells_of(columns, sizes_)), std::move(cell_of)};
}

std::vector<double> GraphicalModel::marginal(const Placement& placement) const {
  std::vector<double> chances(placement.cells);
  const std::vector<double>& joint = joints_[placement.clique];
  // Neighbouring cells often add to the same sum, and would each wait for the last. Distant ones seldom do.
  constexpr std::size_t lanes = 4;
  const std::size_t length = joint.size() / lanes;
  for (std::size_t i = 0; i < length; ++i) {
    for (std::size_t lane = 0; lane < lanes; ++lane)
      chances[placement.cell_of[lane * length + i]] += joint[lane * length + i];
  }
  for (std::size_t cell = lanes * length; cell < joint.size(); ++cell)
    chances[placement.cell_of[cell]] += joint[cell];
  return chances;
}

void GraphicalModel::reweight(std::span<const Placement> placements, const Tables& factors) {
  for (std::size_t i = 0; i < placements.size(); ++i)
    multiply_cells(conditionals_[placements[i].clique], placements[i], factors[i]);
  // Belief propagation: each clique hands its weight up to its parent, and then the chances flow down.
  for (std::size_t i = cliques_.size(); i-- > 0;) {
    const std::vector<double> weights = normalise_runs(conditionals_[i], separators_[i].cells);
    if (cliques_[i].shared > 0) multiply_cells(conditionals_[cliques_[i].parent], separators_[i], weights);
  }
  for (std::size_t i = 0; i < cliques_.size(); ++i) {
    const std::vector<double> given = cliques_[i].shared > 0 ? marginal(separators_[i]) : std::vector{1.0};
    const std::size_t length = joints_[i].size() / given.size();
    for (std::size_t part = 0; part < given.size(); ++part) {
      for (std::size_t cell = part * length; cell < (part + 1) * length; ++cell)
        joints_[i][cell] = conditionals_[i][cell] * given[part];
    }
  }
}

BinnedTable GraphicalModel::sample(std::size_t rows, Random& random) const {
  BinnedTable table{sizes_, std::vector(sizes_.size(), std::vector<std::uint8_t>(rows))};
  for (std::size_t i = 0; i < cliques_.size(); ++i) {
    const Clique& clique = cliques_[i];
    const std::size_t length = conditionals_[i].size() / separators_[i].cells;
    std::vector<std::uint32_t> outcomes = deal_outcomes(
        cells_of_rows(table, std::span(clique.columns).first(clique.shared)), separators_[i].cells,
        [&](std::size_t given) { return std::span(conditionals_[i]).subspan(given * length, length); },
        random);
    for (std::size_t own = clique.columns.size(); own-- > clique.shared;) {
      const auto size = static_cast<std::uint32_t>(sizes_[clique.columns[own]]);
      std::uint8_t* bins = table.columns[clique.columns[own]].data();
      for (std::size_t row = 0; row < rows; ++row) {
        const std::uint32_t outcome = outcomes[row];
        bins[row] = static_cast<std::uint8_t>(outcome % size);
        outcomes[row] = outcome / size;
      }
    }
  }
  return table;
}

}  // namespace synthwatch
