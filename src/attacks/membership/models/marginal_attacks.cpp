#include <cmath>

#include "attacks/membership/models/bins.hpp"
#include "attacks/membership/models/models.hpp"
#include "attacks/membership/models/networks.hpp"

namespace synthwatch {
namespace {

/// A network's cells are nearly empty, so each table's counts given the parents are drawn towards the
/// column's own shares by about one row, and by a little more in every cell.
constexpr double pull_to_shares = 1.2;
constexpr double least_count = 0.05;

/// Adds ln of the release's count in the target's cell, over what the other candidates lead one to expect
/// there given how many release rows have its parents.
void add_tree_evidence(const CodedRows& rows, const Family& family, Scores& scores) {
  const Marginal given(rows, family.parents);
  given.split(rows.columns[family.child]).add_to(scores, [&](const Marginal::Cell& cell) {
    const Marginal::Cell& parents = given.cells[cell.parent];
    const double ratio = (parents.release + rows.ratio()) / (parents.candidates + 1);
    return std::log((cell.release + count_prior) / ((cell.candidates - 1) * ratio + count_prior));
  });
}

/// Adds ln P(the target's code given its parents') in the release, less the same among the other candidates.
void add_network_evidence(const CodedRows& rows, const Family& family, Scores& scores) {
  const CodedColumn& child = rows.columns[family.child];
  std::vector<double> shares(child.levels);
  for (std::size_t row = 0; row < rows.candidates; ++row)
    shares[child.codes[row]] += 1 / static_cast<double>(rows.candidates);
  const Marginal given(rows, family.parents);
  given.split(child).add_to(scores, [&](const Marginal::Cell& cell) {
    const auto chance = [&](double count, double total) {
      return (count + pull_to_shares * shares[cell.code] + least_count) / (total + pull_to_shares);
    };
    const Marginal::Cell& parents = given.cells[cell.parent];
    return std::log(chance(cell.release, parents.release) /
                    chance((cell.candidates - 1) * rows.ratio(), (parents.candidates - 1) * rows.ratio()));
  });
}

}  // namespace

const BinnedTables& View::binned() const {
  return *binned_.get([&] {
    CodedRows rows = recover_bins(candidates, release);
    PairStudy pairs = study_pairs(rows, targets);
    return std::make_shared<const BinnedTables>(BinnedTables{std::move(rows), std::move(pairs)});
  });
}

Scores marginal_tree(const View& view) {
  const BinnedTables& binned = view.binned();
  Scores scores(view.targets);
  for (const Family& family : tree_families(binned)) add_tree_evidence(binned.rows, family, scores);
  return scores;
}

Scores marginal_network(const View& view) {
  // Each search misses some of the generator's families. Those that both find count twice.
  const BinnedTables& binned = view.binned();
  Scores scores(view.targets);
  for (const auto search : {greedy_families, predictive_families}) {
    for (const Family& family : search(binned)) add_network_evidence(binned.rows, family, scores);
  }
  return scores;
}

Scores marginal_pairs(const View& view) {
  return view.binned().pairs.kept_interactions;
}

std::vector<Scores> marginal_clues(const View& view) {
  const PairStudy& pairs = view.binned().pairs;
  return {pairs.singles, pairs.all_pairs, pairs.interactions};
}

}  // namespace synthwatch
