#include "attacks/membership/subsets/subsets.hpp"

#include <cmath>

#include "attacks/membership/subsets/leads.hpp"
#include "attacks/membership/subsets/links.hpp"

namespace synthwatch {
namespace {

/// The leads taken from each search.
constexpr std::size_t single_leads = 2;
constexpr std::size_t pair_leads = 6;
constexpr std::size_t count_leads = 2;
/// Chance gives leads of this merit in any table, so weaker ones are not followed.
constexpr double weakest_lead = 3;
/// A release may take each of several groups of columns from another person.
constexpr std::size_t most_subsets = 3;
/// Each but the best must be beyond what chance gives in the widest table, lest it add columns to a true
/// finding.
constexpr double further_merit = 7;
/// If even the best is not, it may be chance itself, and its rivals stay from this merit on.
constexpr double contending_merit = 4;

void add_new(Indices& columns, const Indices& more) {
  for (const std::size_t column : more) {
    if (!contains(columns, column)) columns.push_back(column);
  }
}

std::size_t shared_axes(const Subset& a, const Subset& b) {
  return std::ranges::count_if(a.axes, [&](std::size_t axis) { return contains(b.axes, axis); });
}

/// The best subset, and the strong ones that share no axis with a better one.
std::vector<Subset> search_subsets(const PlacedRows& placed) {
  std::vector<Subset> leads = close_pairs(placed, pair_leads);
  std::ranges::move(close_singles(placed, single_leads), std::back_inserter(leads));
  std::ranges::move(matching_counts(placed, count_leads), std::back_inserter(leads));
  keep_best(leads, leads.size());

  std::vector<Subset> grown;
  for (const Subset& lead : leads) {
    if (!grown.empty() && lead.merit < weakest_lead) break;
    const auto explains_lead = [&](const Subset& subset) {
      return subset.merit > convincing_merit &&
             (subset.axes.size() == most_subset_axes || shared_axes(lead, subset) == lead.axes.size());
    };
    if (std::ranges::none_of(grown, explains_lead)) grown.push_back(follow_links(placed, lead));
  }
  keep_best(grown, grown.size());

  std::vector<Subset> kept;
  for (const Subset& subset : grown) {
    const double least_merit = grown[0].merit < further_merit ? contending_merit : further_merit;
    if (!kept.empty() && (subset.merit < least_merit || kept.size() == most_subsets)) break;
    if (std::ranges::all_of(kept, [&](const Subset& better) { return shared_axes(subset, better) == 0; }))
      kept.push_back(subset);
  }
  return kept;
}

/// For each of a target's nearest release rows, ln(1 + the odds that it is the target's copy), summed. The
/// odds are the target's kernel against those of the other candidates and of chance.
Scores claims_in(const View& view, const PlacedRows& placed, const Subset& subset) {
  const CopyKernel kernel(placed, subset);
  Matrix<float> release(view.release.rows, subset.axes.size());
  for (std::size_t i = 0; i < subset.axes.size(); ++i) {
    check_cancelled();
    for (std::size_t row = 0; row < release.rows(); ++row)
      release(row, i) = placed.axes[subset.axes[i]].axis.place(view.release, row);
  }
  const Encoded encoded{kernel.points(places_of(placed, subset, first_indices(placed.candidates))),
                        kernel.points(std::move(release)), PairTerm::log_rank};
  const Neighbours near = nearest(encoded.candidates.take(first_indices(view.targets)), encoded.release,
                                  Rivalry::depth, encoded.term);
  const Rivalry rivalry(encoded, near);
  const auto chances = tabulate(rivalry.release_rows.size(), [&](std::size_t i) {
    return kernel.chance(encoded.release.cells.row(rivalry.release_rows[i]));
  });
  return tabulate(view.targets, [&](std::size_t target) {
    double score = 0;
    for (std::size_t i = 0; i < rivalry.places.columns(); ++i) {
      const std::size_t place = rivalry.places(target, i);
      const float own = near.values(target, i);
      double others = chances[place];
      // The target is known by its cost, so that twins score alike.
      bool has_met_own = false;
      for (const float cost : rivalry.candidates.values.row(place)) {
        if (cost != own || std::exchange(has_met_own, true)) others += kernel(cost);
      }
      score += std::log1p(kernel(own) / others);
    }
    return score;
  });
}

FoundSubsets find_subsets(const View& view) {
  FoundSubsets found{Scores(view.targets)};
  const PlacedRows placed(view.candidates, view.release, view.seed);
  if (placed.axes.empty()) return found;
  for (const Subset& subset : search_subsets(placed)) {
    const Scores claims = claims_in(view, placed, subset);
    for (std::size_t i = 0; i < claims.size(); ++i)
      found.scores[i] += std::max(subset.merit, 1.0) * claims[i];
    Indices columns;
    for (const std::size_t axis : subset.axes) add_new(columns, placed.axes[axis].axis.columns());
    if (found.likeliest.empty()) found.likeliest = columns;
    if (subset.merit >= convincing_merit) found.convincing.push_back({columns, subset.merit});
  }
  return found;
}

}  // namespace

const FoundSubsets& View::subsets() const {
  return *subsets_.get([&] { return std::make_shared<const FoundSubsets>(find_subsets(*this)); });
}

Scores column_subsets(const View& view) {
  return view.subsets().scores;
}

Indices subset_columns(const View& view) {
  Indices columns;
  for (const ColumnSubset& subset : view.subsets().convincing) add_new(columns, subset.columns);
  return columns;
}

}  // namespace synthwatch
