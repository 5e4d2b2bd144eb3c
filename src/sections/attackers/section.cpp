#include "sections/attackers/section.hpp"

#include <array>
#include <cmath>

#include "attacks/membership/own_values.hpp"
#include "attacks/membership/subsets/subsets.hpp"
#include "base/fail.hpp"
#include "base/wording.hpp"
#include "measures/identity_disclosure.hpp"
#include "sections/attackers/choice.hpp"
#include "sections/attackers/known_columns.hpp"
#include "sections/criteria/criterion.hpp"
#include "sections/membership/scores.hpp"
#include "stats/roc.hpp"

namespace synthwatch {
namespace {

/// Attackers who hold nobody's record but that of the person whom they look for, and perhaps a sample of the
/// population or the generator.
constexpr std::array one_record_attackers{Knowledge::release, Knowledge::reference, Knowledge::generator,
                                          Knowledge::generator_alone, Knowledge::known_columns};

std::string needs_known_columns() {
  return "It needs the columns that an outsider could know." + advice(" Name them in {}.", "known"_option);
}

/// Bayes' rule: the share of the named who are members, if a member is named `odds` times as often as others.
double precision_at(double odds, double member_share) {
  const double members = member_share * odds;
  return members == 0 ? 0 : members / (members + 1 - member_share);
}

/// Climbs the ladder: each attacker may use every attack of those before.
class Ladder {
 public:
  explicit Ladder(const Labels& labels) : labels_(labels), menu_(labels) {}

  Rung next(std::span<const ScoredAttack* const> further_attacks) {
    menu_.add(further_attacks);
    ChosenAttack chosen = menu_.choose();
    const Estimate picked = Roc(chosen.scores, labels_, cross_fitting_variance).tpr_at(headline_fpr);
    // Knowing more cannot hurt, so a lower figure than the last is noise.
    if (scores_.empty() || picked.value >= rung_.picked_out.value) {
      rung_ = {chosen.name, picked};
      scores_ = std::move(chosen.scores);
    }
    return rung_;
  }

  /// Those behind the last rung. None before the first.
  [[nodiscard]] const Scores& scores() const { return scores_; }

 private:
  const Labels& labels_;
  AttackMenu menu_;
  Rung rung_;
  Scores scores_;
};

/// Ways to look one record up in the release, which the list of attacks has only in stronger forms that need
/// the other candidates: by single values, by closeness in ranks, and in the few columns that stay together.
/// The attacker is granted which columns those are, since trying them costs nothing.
std::vector<ScoredAttack> look_up(const Case& audited) {
  const View& view = *audited.view;
  std::vector<ScoredAttack> lookups{{own_values_attack, Knowledge::release, own_values(view)}};
  if (!runs_all_attacks(audited.options)) return lookups;
  lookups.push_back({"gap_ranks", Knowledge::reference, gap_in(view, Space::ranks)});
  if (view.subsets().convincing.empty()) return lookups;
  const Indices& columns = view.subsets().likeliest;
  const Frame release = take_columns(view.release, columns);
  const View narrowed(take_columns(audited.targets, columns), view.targets, release, view.parameters,
                      view.seed);
  lookups.push_back({"subset_gap", Knowledge::reference, gap_in(narrowed, Space::standard)});
  lookups.push_back({"subset_dcr", Knowledge::reference, dcr(narrowed)});
  return lookups;
}

void climb(const Case& audited, Ladder& ladder, AttackersFigures& figures, Evidence& evidence) {
  if (figures.known.empty()) {
    figures.known_columns.not_assessed = needs_known_columns();
  } else {
    const std::vector<ScoredAttack> attacks = attack_known_columns(audited);
    figures.known_columns.figures =
        ladder.next(tabulate(attacks.size(), [&](std::size_t i) { return &attacks[i]; }));
    evidence.named_families.push_back(known_column_comparisons(audited, attacks));
  }
  const std::vector<ScoredAttack> lookups = look_up(audited);
  std::vector<const ScoredAttack*> of_one_record;
  std::vector<const ScoredAttack*> of_candidates;
  for (const ScoredAttack& attack : scores_of(audited))
    (contains(one_record_attackers, attack.attacker) ? of_one_record : of_candidates).push_back(&attack);
  for (const ScoredAttack& lookup : lookups) of_one_record.push_back(&lookup);
  figures.whole_record.figures = ladder.next(of_one_record);
  figures.candidates.figures = ladder.next(of_candidates);
}

Section<IdentityDisclosure> disclosure_in(const Case& audited, std::size_t population) {
  if (audited.options.known.empty()) return {.not_assessed = needs_known_columns()};
  const ColumnRoles roles = column_roles(audited);
  if (roles.secret.empty())
    return {.not_assessed = "The attacker knows every column, so a match tells nothing new."};
  return {identity_disclosure({.train = audited.train.features,
                               .release = audited.release.features,
                               .targets = audited.targets,
                               .labels = audited.labels,
                               .known = roles.known,
                               .secret = roles.secret,
                               .population = population})};
}

void add_population(const Case& audited, std::size_t size, const Scores& strongest,
                    AttackersFigures& figures) {
  const double share = static_cast<double>(audited.train.features.rows) / static_cast<double>(size);
  for (Section<Rung>* rung : {&figures.known_columns, &figures.whole_record, &figures.candidates}) {
    if (!rung->figures) continue;
    // The interval of the share picked out allows for the threshold, so the false alarms are exactly 1%.
    const auto precision = [&](double picked) { return precision_at(picked / headline_fpr, share); };
    const Estimate picked = rung->figures->picked_out;
    rung->figures->precision = {precision(picked.value), precision(picked.low), precision(picked.high)};
  }
  PopulationFigures population{
      .size = size, .member_share = share, .identity_disclosure = disclosure_in(audited, size)};
  if (!strongest.empty()) {
    population.least_precision_of_surest =
        precision_at(std::exp(epsilon_bound(strongest, audited.labels).low), share);
  }
  figures.population.figures = population;
}

}  // namespace

void check_population(const Case& audited) {
  const std::size_t people =
      audited.train.features.rows + (audited.holdout != nullptr ? audited.holdout->features.rows : 0);
  if (const auto& population = audited.options.population; population && *population < people) {
    fail("{} is {}, but the real table alone has {}; give the number of people that it was drawn from",
         "population"_option, whole(static_cast<double>(*population)),
         counted(people, audited.persons.cohort != nullptr ? "person" : "row"));
  }
}

Assessed<AttackersFigures> assess_attackers(const Case& audited) {
  const std::optional<std::size_t>& population = audited.options.population;
  if (audited.holdout == nullptr && !population) return not_assessed<AttackersFigures>(needs_holdout());
  AttackersFigures figures{.known = known_names(audited)};
  Evidence evidence;
  Ladder ladder(audited.labels);
  if (audited.holdout != nullptr) {
    climb(audited, ladder, figures, evidence);
  } else {
    figures.known_columns = figures.whole_record = figures.candidates = {.not_assessed = needs_holdout()};
  }
  if (population) {
    add_population(audited, *population, ladder.scores(), figures);
  } else {
    figures.population.not_assessed = "It needs the number of people that the real table was drawn from." +
                                      advice(" Give {}.", "population"_option);
  }
  return {{std::move(figures)}, std::move(evidence)};
}

}  // namespace synthwatch
