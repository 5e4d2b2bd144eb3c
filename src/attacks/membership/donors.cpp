// Where a generator reuses real values, each release cell has a donor: one of the candidates who hold its
// value.

#include <cmath>

#include "attacks/membership/attacks.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// A value that more candidates hold says next to nothing about any one of them.
constexpr std::size_t most_holders = 30;
/// The attacker's guess at the share of members among the candidates.
constexpr double member_share = 0.6;
/// A donor shares the leaf of a tree with the new row, so it resembles it, but far less than a copy would.
constexpr double resemblance_power = 0.3;
/// Imagined release cells that hold no real value. They keep the rate of a column with few rare values near
/// 0.
constexpr double imagined_fresh_cells = 5;
/// Chance gives lower rates of reuse.
constexpr double least_reuse = 0.05;
/// Even where every value is reused, a cell has this chance of another source, so no evidence is infinite.
constexpr double unexplained_share = 0.02;
/// A member's value is missing more often than Poisson says, since generators do not draw evenly. The chance
/// is taken as 1 / (1 + this times the expected cells).
constexpr double absence_slope = 2;
/// A product moves into its logarithm before it can underflow.
constexpr double smallest_product = 1e-250;

/// The candidates and the release rows that hold one value.
struct Holders {
  Indices candidates;
  Indices release;
};

struct ColumnReuse {
  std::vector<Holders> rare_values;
  /// The share of release cells that hold a candidate's value, beyond the candidates' own twins.
  double rate = 0;
};

ColumnReuse find_reuse(const View& view, std::size_t column) {
  const std::size_t candidates = view.candidates.rows;
  const auto cells = tabulate(candidates + view.release.rows, [&](std::size_t i) {
    return double{i < candidates ? view.ranked()[0].ranks(i, column)
                                 : view.ranked()[1].ranks(i - candidates, column)};
  });
  ColumnReuse reuse;
  double reused = 0;
  double twins = 0;
  for_each_tie(cells, [&](std::span<const std::size_t> rows, double) {
    const auto first_release = std::ranges::lower_bound(rows, candidates);
    const std::size_t holders = first_release - rows.begin();
    if (holders == 0) return;
    reused += static_cast<double>(rows.size() - holders);
    twins += holders > 1 ? static_cast<double>(holders) : 0;
    if (holders > most_holders) return;
    reuse.rare_values.push_back(
        {{rows.begin(), first_release},
         tabulate(rows.size() - holders, [&](std::size_t i) { return rows[holders + i] - candidates; })});
  });
  // By chance a new cell meets a real value as often as a real cell meets another.
  const double chance = twins / static_cast<double>(candidates);
  const auto rows = static_cast<double>(view.release.rows);
  reuse.rate = std::max(0.0, (reused - chance * rows) / ((1 - chance) * rows + imagined_fresh_cells));
  return reuse;
}

/// The chance of each holder to be the donor, by rank closeness in the other columns.
std::vector<double> donor_chances(const View& view, const Indices& holders, std::size_t release_row,
                                  std::size_t column) {
  const Ranked& real = view.ranked()[0];
  const std::span<const float> synthetic = view.ranked()[1].ranks.row(release_row);
  const std::size_t ordered = synthetic.size() - real.categories;
  if (holders.size() == 1) return {1};
  std::vector<double> chances = tabulate(holders.size(), [&](std::size_t i) {
    double log_share = 0;
    double product = 1;
    for (std::size_t other = 0; other < synthetic.size(); ++other) {
      const float apart = std::abs(real.ranks(holders[i], other) - synthetic[other]);
      if (other != column && (other < ordered || apart == 0))
        product *= apart + real.frequencies(holders[i], other);
      if (product < smallest_product) log_share += std::log(std::exchange(product, 1));
    }
    return -resemblance_power * (log_share + std::log(product));
  });
  const double best = std::ranges::max(chances);
  for (double& chance : chances) chance = std::exp(chance - best);
  const double total = std::reduce(chances.begin(), chances.end());
  for (double& chance : chances) chance /= total;
  return chances;
}

/// A member donates a Poisson number of cells, so the log likelihood ratio is minus their expected number,
/// plus for each cell with the value how much likelier this holder makes it than the others and chance do.
Scores column_evidence(const View& view, std::size_t column) {
  const ColumnReuse reuse = find_reuse(view, column);
  Scores scores(view.candidates.rows);
  if (reuse.rate < least_reuse) return scores;
  const double expected = reuse.rate * static_cast<double>(view.release.rows) /
                          (member_share * static_cast<double>(view.candidates.rows));
  for (const Holders& holders : reuse.rare_values) {
    check_cancelled();
    for (const std::size_t candidate : holders.candidates)
      scores[candidate] = -std::log1p(absence_slope * expected);
    for (const std::size_t row : holders.release) {
      const std::vector<double> chances = donor_chances(view, holders.candidates, row, column);
      for (std::size_t i = 0; i < chances.size(); ++i) {
        const double otherwise =
            member_share * reuse.rate * (1 - chances[i]) + (1 - reuse.rate) + unexplained_share;
        scores[holders.candidates[i]] +=
            std::log1p(reuse.rate * chances[i] / otherwise) / std::max(1.0, expected);
      }
    }
  }
  return scores;
}

}  // namespace

Scores donors(const View& view) {
  std::vector<Scores> columns(view.release.width());
  parallel_for(columns.size(), [&](std::size_t column) { columns[column] = column_evidence(view, column); });
  Scores scores(view.targets);
  for (const Scores& column : columns) std::ranges::transform(scores, column, scores.begin(), std::plus());
  return scores;
}

}  // namespace synthwatch
