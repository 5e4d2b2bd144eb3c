#include "sections/membership/scores.hpp"

#include "attacks/membership/attacks.hpp"
#include "attacks/membership/combined.hpp"
#include "base/fail.hpp"
#include "model/named.hpp"
#include "options/values.hpp"
#include "sections/membership/label_free.hpp"

namespace synthwatch {
namespace {

/// Whether the user asks for the attack, by name or by default. Their own always run.
bool attack_is_wanted(const AuditOptions& options, const std::string& name, bool is_slow = false) {
  const std::vector<std::string>& asked = options.attacks;
  return contains(asked, name) || contains(asked, "all") ||
         find_named(options.custom_attacks, name) != nullptr ||
         (!is_slow && (asked.empty() || contains(asked, combined_attack)));
}

std::vector<ScoredAttack> score_targets(const Case& audited) {
  const AuditOptions& options = audited.options;
  const auto is_wanted = [&](const MembershipAttack& attack, const std::string& /*reported*/) {
    return attack_is_wanted(options, attack.name, attack.is_slow);
  };
  PersonScores found = run_chosen(audited, is_wanted, attack_is_wanted(options, combined_attack));
  std::vector<ScoredAttack> scored = std::move(found.attacks);
  if (contains(options.attacks, shadow_attack) && !options.generator && !options.shadow_generator) {
    scored.push_back({.name = shadow_attack,
                      .not_assessed = "It needs the generator." +
                                      advice(" Give {} and {}.", "method"_option, "k"_option)});
  }
  std::stable_partition(scored.begin(), scored.end(),
                        [](const ScoredAttack& attack) { return !attack.scores.empty(); });
  if (attack_is_wanted(options, combined_attack)) {
    std::vector<Scores> inputs = std::move(found.clues);
    for (const ScoredAttack& attack : scored) {
      if (!attack.scores.empty()) inputs.push_back(attack.scores);
    }
    scored.insert(scored.begin(), {combined_attack, Knowledge::labels,
                                   combined(*audited.view, std::move(inputs), audited.labels), true});
  }
  return scored;
}

}  // namespace

bool runs_all_attacks(const AuditOptions& options) {
  return options.attacks.empty() || contains(options.attacks, "all");
}

PersonScores run_chosen(const Case& audited, const AttackFilter& is_wanted, bool with_clues) {
  if (audited.persons.cohort != nullptr) return attack_persons(audited, is_wanted, with_clues);
  std::vector<MembershipAttack> attacks = attacks_under(audited.options);
  std::erase_if(attacks, [&](const MembershipAttack& attack) { return !is_wanted(attack, attack.name); });
  return {run_label_free(audited, std::move(attacks))};
}

const std::vector<ScoredAttack>& scores_of(const Case& audited) {
  return audited.scores->get([&] { return score_targets(audited); });
}

ScoredAttack score_alone(const Case& audited, const std::string& attack) {
  const auto is_it = [&](const MembershipAttack& /*any*/, const std::string& reported) {
    return reported == attack;
  };
  const std::vector<ScoredAttack> all =
      attack == combined_attack ? scores_of(audited) : run_chosen(audited, is_it, false).attacks;
  const auto found = std::ranges::find(all, attack, &ScoredAttack::name);
  return found == all.end() ? ScoredAttack{attack} : *found;
}

std::vector<std::string> attack_names() {
  std::vector<std::string> names{combined_attack, shadow_attack};
  for (const MembershipAttack& attack : membership_attacks()) names.push_back(attack.name);
  return names;
}

std::vector<double> membership_scores(const std::string& attack, const Table& targets, const Table& synthetic,
                                      const std::optional<Table>& reference, const AuditOptions& options,
                                      const Control& control) {
  const RunScope scope(control);
  const CallerScope caller(Command::membership_scores);
  check_settings(settings_of(options), Command::membership_scores);
  const auto found = std::ranges::find(membership_attacks(), attack, &MembershipAttack::name);
  if (found == membership_attacks().end())
    fail("'{}' is not an attack that runs without labels; `audit` runs the others", attack);
  if (found->needs_reference() && (!reference || reference->rows() < found->fewest_reference_rows)) {
    fail("the attack '{}' needs a reference: real rows that the generator never saw", attack);
  }
  if (targets.rows() == 0 || synthetic.rows() == 0) fail("the targets and the release must each have a row");
  std::vector<const Table*> tables{&targets, &synthetic};
  if (reference) tables.insert(tables.begin() + 1, &*reference);
  if (std::ranges::any_of(tables, [](const Table* table) { return !table->linked.empty(); }))
    fail("one attack scores the rows of one table; `audit` takes linked tables");
  const Dataset data = align(tables, tables.size() - 1, options.columns);
  const View view(data.tables[0].features, targets.rows(), data.tables.back().features, options.parameters,
                  options.seed);
  const Fold fold(view, first_indices(view.targets), reference ? data.tables[1].features : Frame());
  return run_attacks({&*found, 1}, view, std::array{&fold})[0];
}

}  // namespace synthwatch
