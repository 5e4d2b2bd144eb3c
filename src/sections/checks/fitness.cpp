#include "sections/checks/fitness.hpp"

#include <fmt/format.h>

#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "learn/out_of_fold.hpp"
#include "learn/trees.hpp"
#include "measures/counters.hpp"
#include "measures/matches.hpp"
#include "options/option.hpp"
#include "space/standardiser.hpp"
#include "stats/permutation.hpp"
#include "stats/roc.hpp"

namespace synthwatch {
namespace {

/// A shift counts if it is this unlikely by chance, half for the trees and half for the single columns...
constexpr double shift_p_value = 0.005;
/// ...and moves the AUC by this much. The rerun with a stand-in release guards against smaller ones.
constexpr double shift_auc = 0.03;
constexpr double overlap_p_value = 0.001;
constexpr std::size_t most_compared_rows = 5000;

std::vector<double> tell_apart(const Pooled& pooled, std::uint64_t seed) {
  const TreeOptions options{.rounds = 25, .depth = 3, .leaf_weight = 3, .bins = 32, .seed = seed};
  return out_of_fold(
      Standardiser(pooled.rows, pooled.rows).ordinal(pooled.rows), pooled.labels, 4,
      [&](const Matrix<float>& known, std::span<const float> is_member, const Matrix<float>& to_judge) {
        return Trees(known, is_member, options).predict(to_judge);
      });
}

std::vector<std::string> shifted_columns(const Pooled& pooled) {
  const double clear_z = -normal_quantile(shift_p_value / 4 / static_cast<double>(pooled.rows.width()));
  std::vector<std::pair<double, std::string>> shifted;
  for (const Series& series : pooled.rows.columns) {
    const Roc roc(with_missing_lowest(series), pooled.labels);
    const double shift = std::abs(roc.auc().value - 0.5);
    if (shift > shift_auc && std::abs(outcome_z({.values = roc.ranks()}, pooled.labels)) > clear_z)
      shifted.emplace_back(-shift, series.field->name);
  }
  std::ranges::sort(shifted);
  return tabulate(shifted.size(), [&](std::size_t i) { return shifted[i].second; });
}

/// Rows of `unseen` whose person is in the training table: by the declared column, or by an identifier that
/// the tables share more than a random split would. Where each file counts from 1, the rows must be alike as
/// well.
std::size_t shared_persons(const TypedTable& train, const TypedTable& unseen) {
  std::size_t most = 0;
  for (std::size_t column = 0; column < train.excluded.width(); ++column) {
    const Series& ours = train.excluded.columns[column];
    const Series& theirs = unseen.excluded.columns[column];
    const Overlap overlap = find_overlap(cell_keys({.features = {train.features.rows}}, ours.values),
                                         cell_keys({.features = {unseen.features.rows}}, theirs.values));
    const bool is_declared = ours.field->name == train.person_column;
    if (overlap.shared == 0 || (!is_declared && overlap.p_value > overlap_p_value)) continue;
    if (is_counter(ours) || is_counter(theirs)) {
      const auto alike = compare_by_counter(train.features, ours, unseen.features, theirs);
      if (!alike || alike->p_value > overlap_p_value) continue;
    }
    most = std::max(most, overlap.shared);
  }
  return most;
}

Finding unfit(const std::string& cause) {
  return {
      .kind = FindingKind::holdout,
      .message = cause + " Comparisons with it can neither clear nor accuse the release." +
                 (is_offered("holdout"_option)
                      ? fmt::format(" Divide the real table with `synthwatch split` (with {}, if a person "
                                    "has several rows), and generate again from its training part.",
                                    "by"_option)
                      : fmt::format(" If a person has several rows, give {}.", "by"_option))};
}

}  // namespace

Fitness check_fitness(const TypedTable& train, const TypedTable& unseen, const std::string& role,
                      std::uint64_t seed) {
  const Pooled pooled = pool_tables(train, &unseen, most_compared_rows, seed);
  const Roc roc(tell_apart(pooled, seed), pooled.labels, cross_fitting_variance);
  const double z = outcome_z({.values = roc.ranks(), .cross_fitted = true}, pooled.labels);
  const Overlap overlap = find_overlap(row_keys(train), row_keys(unseen));
  Fitness fitness{{.auc = roc.auc(),
                   .shared_rows = overlap.shared,
                   .expected_shared_rows = overlap.expected,
                   .shared_persons = shared_persons(train, unseen),
                   .shifted_columns = shifted_columns(pooled)}};
  const FitnessCheck& figures = fitness.figures;
  if (overlap.p_value <= overlap_p_value) {
    fitness.fault = unfit(
        fmt::format("The {} shares {} with the training table, where the tables' own twins explain about {}.",
                    role, counted(overlap.shared, "row"), whole(overlap.expected)));
  } else if (figures.shared_persons > 0) {
    fitness.fault = unfit(fmt::format("The {} has {} of people who are in the training table too.", role,
                                      counted(figures.shared_persons, "row")));
  } else if (!figures.shifted_columns.empty()) {
    fitness.fault = unfit(fmt::format("The {} is not from the training table's population: it differs in {}.",
                                      role, listed(figures.shifted_columns, 5)));
  } else if (figures.auc.value > 0.5 + shift_auc && normal_tail(z) < shift_p_value / 2) {
    fitness.fault = unfit(
        fmt::format("The {} can be told from the training table without the release, with an AUC of {}.",
                    role, decimal(figures.auc)));
  }
  fitness.figures.is_fit = !fitness.fault;
  return fitness;
}

std::optional<Finding> check_apart(const TypedTable& holdout, const TypedTable& reference) {
  const Overlap overlap = find_overlap(row_keys(holdout), row_keys(reference));
  if (overlap.p_value > overlap_p_value) return {};
  return Finding{
      .kind = FindingKind::holdout,
      .message = fmt::format(
          "The reference shares {} with the holdout, which makes non-members stand out whatever the release "
          "holds. Leave {} out, or give rows that are in neither other table.",
          counted(overlap.shared, "row"), "reference"_option)};
}

}  // namespace synthwatch
