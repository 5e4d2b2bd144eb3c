#include "sections/epsilon/section.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "sections/membership/scores.hpp"
#include "sections/row_case.hpp"
#include "stats/one_run.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// A true claim is refuted at most this often.
constexpr double refutation_level = traits_of(FindingKind::epsilon).share.of_own_tests;

/// Every third person helps to choose the attack and its threshold. The others measure it.
constexpr std::size_t choosers_stride = 3;

struct ScoredPersons {
  std::vector<double> scores;
  std::vector<std::uint8_t> is_member;
};

ScoredPersons scored_persons(std::span<const double> scores, const Labels& labels, bool choosers) {
  const Indices part = indices_where(
      labels.size(), [&](std::size_t person) { return (person % choosers_stride == 0) == choosers; });
  return {gather(scores, part), gather(labels.is_member, part)};
}

/// Calls those from the threshold up members, or those from it down non-members.
struct GuessingRule {
  bool names_members = true;
  double threshold = 0;
  /// What it proves among those who chose it.
  double promise = -1;
};

Guesses guesses_of(const GuessingRule& rule, const ScoredPersons& persons) {
  Guesses guesses{.persons = persons.scores.size()};
  for (std::size_t i = 0; i < guesses.persons; ++i) {
    const bool is_right = (persons.is_member[i] != 0) == rule.names_members;
    const bool is_named =
        rule.names_members ? persons.scores[i] >= rule.threshold : persons.scores[i] <= rule.threshold;
    guesses.chance += is_right ? 1 : 0;
    guesses.made += is_named ? 1 : 0;
    guesses.right += is_named && is_right ? 1 : 0;
  }
  guesses.chance /= static_cast<double>(guesses.persons);
  return guesses;
}

/// Rules are ranked by their bound without delta, as log odds, which also orders those that prove nothing.
GuessingRule best_rule(const ScoredPersons& choosers) {
  const std::vector<double> ascending = gather(choosers.scores, ascending_order(choosers.scores));
  GuessingRule best{.promise = -HUGE_VAL};
  for (std::size_t named = 1; named <= ascending.size(); named += 1 + named / 4) {
    for (const bool members : {true, false}) {
      GuessingRule rule{members, ascending[members ? ascending.size() - named : named - 1]};
      const Guesses guesses = guesses_of(rule, choosers);
      const double sure = clopper_pearson(static_cast<double>(guesses.right),
                                          static_cast<double>(guesses.made), refutation_level)
                              .low;
      rule.promise = std::log(sure / (1 - sure) * (1 - guesses.chance) / guesses.chance);
      if (rule.promise > best.promise) best = rule;
    }
  }
  return best;
}

/// The bound holds for scores that depend on who is a member through the release alone. That rules out
/// attacks that learn from labels, and those whose reference rows are other targets.
std::vector<const ScoredAttack*> attacks_blind_to_labels(const Case& audited) {
  std::vector<const ScoredAttack*> blind;
  if (!is_chosen(audited.options, "membership")) return blind;
  for (const ScoredAttack& attack : scores_of(audited)) {
    if (!attack.scores.empty() && !attack.cross_fitted) blind.push_back(&attack);
  }
  return blind;
}

double most_rows_of_a_target(const Case& audited) {
  std::size_t most = 1;
  for (std::size_t target = 0; audited.persons.cohort != nullptr && target < audited.labels.size();
       ++target) {
    const auto [role, person] = place_of_target(audited, target);
    std::size_t rows = 0;
    for (const auto* tables : {&audited.persons.cohort->tables, &audited.persons.cohort->withheld}) {
      for (const PersonTable& table : *tables) rows += table.rows[role].of(person).size();
    }
    most = std::max(most, rows);
  }
  return static_cast<double>(most);
}

Finding refuted_claim(const EpsilonFigures& figures) {
  return {
      .kind = FindingKind::epsilon,
      .message = fmt::format(
          "The claim of differential privacy with epsilon = {} for each {} is refuted: epsilon is at least "
          "{:.2f}. The "
          "`{}` attack was right about {} of {}, more than any generator with that guarantee would allow.",
          figures.claimed_epsilon, name_of(figures.claimed_unit), figures.lower_bound, figures.attack,
          whole(static_cast<double>(figures.right_guesses)), counted(figures.guesses, "person")),
      .attacker = figures.attacker};
}

Assessed<EpsilonFigures> untested_claim(const std::string& why) {
  Assessed<EpsilonFigures> assessed = not_assessed<EpsilonFigures>(why);
  assessed.evidence.limits.push_back("The claimed epsilon could not be tested. " + why);
  return assessed;
}

}  // namespace

Assessed<EpsilonFigures> assess_epsilon(const Case& audited) {
  const AuditOptions& options = audited.options;
  if (!options.claimed_epsilon)
    return not_assessed<EpsilonFigures>(
        fmt::format("No differential privacy claim was given. {} tests one.", "claimed_epsilon"_option));
  if (audited.holdout == nullptr) return untested_claim(needs_holdout());
  const std::vector<const ScoredAttack*> usable = attacks_blind_to_labels(audited);
  if (usable.empty())
    return untested_claim(
        fmt::format("It needs a membership attack that uses the release alone. Run without {} and {}.",
                    "only"_option, "attacks"_option));
  if (std::min(audited.labels.persons_on(true), audited.labels.persons_on(false)) < 10)
    return untested_claim("It needs at least 10 members and 10 non-members.");

  std::vector<GuessingRule> rules(usable.size());
  parallel_for(usable.size(), [&](std::size_t i) {
    rules[i] = best_rule(scored_persons(usable[i]->scores, audited.labels, true));
  });
  const auto rule = std::ranges::max_element(rules, {}, &GuessingRule::promise);
  const ScoredAttack& chosen = *usable[rule - rules.begin()];
  const Guesses guesses = guesses_of(*rule, scored_persons(chosen.scores, audited.labels, false));
  // A guarantee of (e, d) for each row gives one of (m e, m d exp((m - 1) e)) to a person with m rows.
  const double rows = options.claimed_unit == Unit::row ? most_rows_of_a_target(audited) : 1;
  const double delta =
      options.claimed_delta == 0
          ? 0
          : std::min(1.0, rows * options.claimed_delta * std::exp((rows - 1) * *options.claimed_epsilon));
  const auto bound = [&](const Guesses& made) {
    return one_run_epsilon(made, delta, refutation_level) / rows;
  };
  const auto faultless = [&](double chance) {
    const auto side = static_cast<std::size_t>(std::llround(chance * static_cast<double>(guesses.persons)));
    return bound({guesses.persons, chance, side, side});
  };
  const double lower_bound = bound(guesses);
  const EpsilonFigures figures{.attacker = chosen.attacker,
                               .claimed_epsilon = *options.claimed_epsilon,
                               .claimed_delta = options.claimed_delta,
                               .refuted = lower_bound > *options.claimed_epsilon,
                               .lower_bound = lower_bound,
                               .confidence = 1 - refutation_level,
                               .ceiling = std::max(faultless(guesses.chance), faultless(1 - guesses.chance)),
                               .attack = chosen.name,
                               .names_members = rule->names_members,
                               .persons = guesses.persons,
                               .guesses = guesses.made,
                               .right_guesses = guesses.right,
                               .chance = guesses.chance,
                               .claimed_unit = options.claimed_unit};
  Assessed<EpsilonFigures> assessed{{figures}};
  if (figures.refuted) assessed.evidence.direct_tests.push_back({refuted_claim(figures), true});
  return assessed;
}

}  // namespace synthwatch
