#include "verdict/holdout_control.hpp"

#include <array>
#include <cmath>

namespace synthwatch {
namespace {

/// The control must be unlikely by chance (1 in 20), or a slight true leak would often be blamed on the
/// holdout.
constexpr double least_control_z = 1.645;
/// The accusing effect won a search, so it is overstated: this much of it is "as well".
constexpr double least_share_of_effect = 0.5;

/// The difference of the sides' means in standard deviations, which does not grow with the rows as z does.
double effect_size(double z, const Labels& labels) {
  return z * std::sqrt(1 / static_cast<double>(labels.persons_on(true)) +
                       1 / static_cast<double>(labels.persons_on(false)));
}

}  // namespace

bool holdout_explains(const Case& audited, const Outcome& outcome,
                      const decltype(Comparison::compute)& compute) {
  const std::size_t most = 2 * std::min(audited.options.targets, audited.train.features.rows);
  const Pooled train = pool_tables(audited.train, nullptr, most, audited.options.seed + 1);
  if (train.labels.persons() < 4) return false;
  const Indices folds = deal_folds(train.labels, 2);
  std::array<Indices, 2> halves;
  for (std::size_t i = 0; i < folds.size(); ++i) halves[folds[i]].push_back(train.source_rows[i]);
  const TypedTable members = take_rows(audited.train, halves[0]);
  const TypedTable release = take_rows(audited.train, halves[1]);
  const Case control = with_targets({.options = audited.options,
                                     .train = members,
                                     .release = release,
                                     .holdout = audited.holdout,
                                     .reference = audited.reference,
                                     .persons = {audited.persons.cohort, audited.persons.asked, 0}});
  const Outcome again{.values = compute(control), .cross_fitted = outcome.cross_fitted};
  if (again.values.empty()) return false;
  const double z = outcome_z(again, control.labels);
  return z > least_control_z &&
         effect_size(z, control.labels) >
             least_share_of_effect * effect_size(outcome_z(outcome, audited.labels), audited.labels);
}

}  // namespace synthwatch
