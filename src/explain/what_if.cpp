#include "explain/what_if.hpp"

#include "base/parallel.hpp"
#include "learn/logistic.hpp"
#include "learn/out_of_fold.hpp"
#include "model/sizes.hpp"
#include "persons/profiles.hpp"
#include "sections/membership/scores.hpp"
#include "stats/permutation.hpp"
#include "stats/roc.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// An attack that is below this on the release as it is will find nothing in less of it.
constexpr double z_of_a_lead = 3;
/// Of both sides together. The attacker keeps all the candidates.
constexpr std::size_t most_tried_targets = 4000;
constexpr std::size_t weighing_folds = 5;
constexpr int coarse_bands = 10;
/// A label is rare if it holds less than this part of a band.
constexpr double rare_part_of_band = 0.2;

/// Changes the same column of several tables alike. The first `real` of them are real, and set the bands.
using Change = void (*)(std::span<Series* const> tables, std::size_t real);

/// A constant column tells an attacker what a missing one would.
void blank(std::span<Series* const> tables, std::size_t /*real*/) {
  for (Series* series : tables) std::ranges::fill(series->values, 0);
}

void coarsen(std::span<Series* const> tables, std::size_t real) {
  std::vector<double> known;
  for (const Series* series : tables.first(real))
    std::ranges::copy(without_missing(*series), std::back_inserter(known));
  if (known.empty()) return;
  std::ranges::sort(known);
  const auto band_of = [&](double cell) {
    const std::size_t below = std::ranges::lower_bound(known, cell) - known.begin();
    const std::size_t band = std::min(below, known.size() - 1) * coarse_bands / known.size();
    return known[(2 * band + 1) * known.size() / coarse_bands / 2];
  };
  const auto is_rare = [&](double cell) {
    const auto [first, last] = std::equal_range(known.begin(), known.end(), cell);
    return static_cast<double>(last - first) * coarse_bands <
           rare_part_of_band * static_cast<double>(known.size());
  };
  std::optional<double> merged;
  for (Series* series : tables) {
    for (double& cell : series->values) {
      if (is_missing(cell)) continue;
      if (!series->field->is_discrete()) {
        cell = band_of(cell);
      } else if (is_rare(cell)) {
        cell = *(merged = merged.value_or(cell));
      }
    }
  }
}

void change_columns(const std::vector<Frame*>& frames, const std::string& prefix,
                    const std::vector<std::string>& columns, Change change, std::size_t real) {
  parallel_for(frames.front()->width(), [&](std::size_t column) {
    if (contains(columns, prefix + frames.front()->field(column).name))
      change(tabulate(frames.size(), [&](std::size_t i) { return &frames[i]->columns[column]; }), real);
  });
}

/// The two strongest attacks, and the strongest for each other mechanism that shows. None needs a reference,
/// which would have to change too.
std::vector<ScoredAttack> leading_attacks(const std::vector<Witness>& witnesses) {
  std::vector<ScoredAttack> leading;
  for (const auto& [attack, suspects] : witnesses) {
    const bool is_new = std::ranges::count(leading, attack->mechanism, &ScoredAttack::mechanism) == 0;
    if (attack->attacker != Knowledge::reference &&
        (leading.size() < 2 || (is_new && suspects.z > z_of_a_lead)))
      leading.push_back(*attack);
  }
  return leading;
}

std::vector<ScoredAttack> attack_changed_rows(const Case& audited, const Labels& labels,
                                              const std::vector<std::string>& columns, Change change,
                                              const AttackFilter& is_wanted) {
  const View& view = *audited.view;
  Frame candidates = view.candidates;
  Frame release = view.release;
  change_columns({&candidates, &release}, "", columns, change, 1);
  Case changed{.options = audited.options,
               .train = audited.train,
               .release = audited.release,
               .targets = take_rows(candidates, first_indices(labels.size())),
               .labels = labels};
  changed.view =
      std::make_shared<View>(std::move(candidates), labels.size(), release, view.parameters, view.seed);
  return run_chosen(changed, is_wanted, false).attacks;
}

std::vector<ScoredAttack> attack_changed_persons(const Case& audited, const std::vector<std::string>& columns,
                                                 Change change, const AttackFilter& is_wanted) {
  const Cohort& cohort = *audited.persons.cohort;
  Cohort other{.owners = cohort.owners, .columns = cohort.columns, .key = cohort.key};
  for (const PersonTable& table : cohort.tables) {
    std::vector<TypedTable>& roles = other.tables
                                         .emplace_back(PersonTable{table.link,
                                                                   table.place,
                                                                   {},
                                                                   table.data,
                                                                   table.rows,
                                                                   table.fixed,
                                                                   table.changing,
                                                                   table.time,
                                                                   table.has_histories})
                                         .data.tables;
    change_columns(tabulate(roles.size(), [&](std::size_t role) { return &roles[role].features; }),
                   table.link.prefix(), columns, change, 2);
  }
  make_profiles(other);
  const AuditOptions options{.seed = audited.options.seed,
                             .parameters = audited.options.parameters,
                             .targets = audited.options.targets};
  Case changed{options, other.profiles.front(), other.profiles.back(), &other.profiles[1]};
  changed.persons = {&other, &options, other.release_role()};
  // Persons are sampled by their keys, so these are the audit's own targets.
  return run_chosen(with_targets(std::move(changed)), is_wanted, false).attacks;
}

bool any_ran(const std::vector<ScoredAttack>& attacks) {
  return std::ranges::any_of(attacks, [](const ScoredAttack& attack) { return !attack.scores.empty(); });
}

/// What the attacks pick out together, weighed out of fold. `labels` are those of their first targets. One
/// must have run.
Remainder remainder_of(const std::vector<ScoredAttack>& attacks, const Labels& labels) {
  std::vector<Scores> clues;
  for (const ScoredAttack& attack : attacks) {
    if (!attack.scores.empty()) clues.push_back(normal_scores(std::span(attack.scores).first(labels.size())));
  }
  const Roc roc(out_of_fold(from_columns<float>(clues), labels, weighing_folds,
                            [](const Matrix<float>& known, std::span<const float> is_member,
                               const Matrix<float>& judged) {
                              return Logistic::favouring_few(known, is_member).log_odds(judged);
                            }),
                labels, cross_fitting_variance);
  return {beyond_chance(roc.tpr_at(headline_fpr)), roc.auc()};
}

std::vector<std::string> attacked_columns(const Case& audited) {
  const Frame& frame = audited.targets;
  const std::vector<std::string> names = names_of_columns(frame, first_indices(frame.width()));
  return audited.persons.cohort != nullptr ? source_columns(*audited.persons.cohort, names) : names;
}

}  // namespace

Section<WhatIfFigures> what_if(const Case& audited, const std::vector<Witness>& witnesses,
                               const std::vector<std::string>& columns) {
  const std::vector<std::string> attacked = attacked_columns(audited);
  WhatIfFigures figures{.bands = coarse_bands};
  std::ranges::copy_if(columns, std::back_inserter(figures.columns),
                       [&](const std::string& column) { return contains(attacked, column); });
  if (figures.columns.empty())
    return {.not_assessed = "No column that the attacks see stands out as its carrier."};

  const bool has_persons = audited.persons.cohort != nullptr;
  const Labels labels = audited.labels.take(first_indices(
      has_persons ? audited.labels.size() : std::min(audited.labels.size(), most_tried_targets)));
  if (labels.side(true).empty() || labels.side(false).empty())
    return {.not_assessed = "The holdout is too small beside the training table."};
  const std::vector<ScoredAttack> unchanged = leading_attacks(witnesses);
  if (!any_ran(unchanged)) return {.not_assessed = "No attack that could be run again points to the leak."};
  const auto is_leading = [&](const MembershipAttack& /*any*/, const std::string& reported) {
    return std::ranges::count(unchanged, reported, &ScoredAttack::name) > 0;
  };
  figures.as_it_is = remainder_of(unchanged, labels);
  if (!shows_a_leak(figures.as_it_is))
    return {.not_assessed = "The leak is too small for a few attacks to measure a change in it."};

  const std::array changes{std::pair<Section<Remainder>*, Change>(&figures.without, blank),
                           std::pair<Section<Remainder>*, Change>(&figures.coarsened, coarsen)};
  for (const auto& [left, change] : changes) {
    if (change == blank && figures.columns.size() == attacked.size()) {
      left->not_assessed = "No column would be left.";
      continue;
    }
    const std::vector<ScoredAttack> attacks =
        has_persons ? attack_changed_persons(audited, figures.columns, change, is_leading)
                    : attack_changed_rows(audited, labels, figures.columns, change, is_leading);
    if (any_ran(attacks)) {
      left->figures = remainder_of(attacks, labels);
    } else {
      left->not_assessed = "None of the attacks that found the leak can run on what is left.";
    }
  }
  return {std::move(figures)};
}

}  // namespace synthwatch
