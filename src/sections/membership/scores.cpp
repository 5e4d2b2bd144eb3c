#include "sections/membership/scores.hpp"

#include <cmath>
#include <deque>

#include "attacks/membership/attacks.hpp"
#include "attacks/membership/combined.hpp"
#include "attacks/membership/shadow_ensemble.hpp"
#include "base/fail.hpp"
#include "base/wording.hpp"
#include "generators/synthesise.hpp"
#include "model/named.hpp"
#include "options/values.hpp"

namespace synthwatch {
namespace {

/// With a reference table there is one fold. Otherwise there are two, each with the other's non-members as
/// its reference.
std::deque<Fold> make_folds(const Case& audited) {
  const Labels& labels = audited.labels;
  std::deque<Fold> folds;
  if (audited.reference != nullptr) {
    const Indices rows =
        sample_rows(*audited.reference, audited.options.targets, audited.options.seed, "reference");
    folds.emplace_back(*audited.view, first_indices(labels.size()),
                       take_rows(audited.reference->features, rows));
  } else {
    const Indices fold_of = deal_folds(labels, 2);
    for (const std::size_t fold : {0, 1}) {
      const Indices others = indices_where(
          labels.size(), [&](std::size_t i) { return fold_of[i] != fold && !labels.is_member[i]; });
      folds.emplace_back(*audited.view,
                         indices_where(labels.size(), [&](std::size_t i) { return fold_of[i] == fold; }),
                         take_rows(audited.targets, others));
    }
  }
  return folds;
}

Scores run_custom(const std::string& name, const CustomAttack& attack, const View& view, Folds folds) {
  const Table release = to_table(view.release);
  const auto parts = tabulate(folds.size(), [&](std::size_t i) {
    Scores part = attack.score(to_table(take_rows(view.candidates, folds[i]->rows)), release,
                               to_table(folds[i]->reference));
    if (part.size() != folds[i]->rows.size() ||
        !std::ranges::all_of(part, [](double score) { return std::isfinite(score); })) {
      fail("the attack '{}' must return one finite score for each of its {} targets", name,
           folds[i]->rows.size());
    }
    return part;
  });
  return score_folds(view, folds, [&](std::size_t i) { return parts[i]; });
}

/// An outside generator's output is typed together with the rows that it came from.
ShadowGenerator shadow_generator(const AuditOptions& options) {
  return [&options](const Frame& auxiliary, std::span<const std::size_t> members,
                    std::uint64_t seed) -> ShadowTables {
    if (options.generator)
      return {auxiliary, synthesise(take_rows(auxiliary, members), *options.generator, seed)};
    const Table real = to_table(auxiliary);
    const Table release = options.shadow_generator(take_rows(real, members), members.size(), seed);
    Dataset data = align(std::array{&real, &release}, 1, {.date_order = options.columns.date_order});
    return {std::move(data.tables[0].features), std::move(data.tables[1].features)};
  };
}

constexpr const char* shadow_attack = "shadow_ensemble";

/// The one list: the shadow ensemble if there is a generator to run, the built-in attacks and the user's own.
std::vector<MembershipAttack> attacks_under(const AuditOptions& options) {
  std::vector<MembershipAttack> attacks;
  if (options.generator || options.shadow_generator) {
    const ShadowOptions shadow{shadow_generator(options), options.shadow_runs,
                               options.generator ? options.generator->components : std::nullopt};
    attacks.push_back(
        {.name = shadow_attack,
         .attacker = Knowledge::generator,
         .score = [shadow](const View& view, Folds folds) { return shadow_ensemble(view, folds, shadow); },
         .fewest_reference_rows = fewest_shadow_rows});
  }
  attacks.insert(attacks.end(), membership_attacks().begin(), membership_attacks().end());
  const auto one_at_a_time = std::make_shared<std::mutex>();
  for (const auto& custom : options.custom_attacks) {
    attacks.push_back(
        {custom.first, custom.second.attacker, [&custom, one_at_a_time](const View& view, Folds folds) {
           const std::scoped_lock lock(*one_at_a_time);
           return run_custom(custom.first, custom.second, view, folds);
         }});
  }
  return attacks;
}

/// Whether the user asks for the attack, by name or by default. Their own always run.
bool attack_is_wanted(const AuditOptions& options, const std::string& name, bool is_slow = false) {
  const std::vector<std::string>& asked = options.attacks;
  return contains(asked, name) || contains(asked, "all") ||
         find_named(options.custom_attacks, name) != nullptr ||
         (!is_slow && (asked.empty() || contains(asked, combined_attack)));
}

/// Why the attack cannot run, or nothing.
std::string obstacle_to(const MembershipAttack& attack, const View& view, Folds folds) {
  const auto lacks_rows = [&](const Fold* fold) {
    return fold->reference.rows < attack.fewest_reference_rows;
  };
  if (attack.needs_reference() && std::ranges::any_of(folds, lacks_rows))
    return "There are too few reference rows." + advice(" Give a larger holdout, or {}.", "reference"_option);
  if (view.standardiser().measurements() < attack.fewest_measurements)
    return fmt::format("It needs {} of measurements.", counted(attack.fewest_measurements, "column"));
  return "";
}

std::vector<ScoredAttack> run_label_free(const Case& audited, std::vector<MembershipAttack> attacks) {
  const View& view = *audited.view;
  const std::deque<Fold> kept_folds = make_folds(audited);
  const auto folds = tabulate(kept_folds.size(), [&](std::size_t i) { return &kept_folds[i]; });
  std::vector<ScoredAttack> scored;
  std::erase_if(attacks, [&](const MembershipAttack& attack) {
    const std::string obstacle = obstacle_to(attack, view, folds);
    if (!obstacle.empty()) scored.push_back({.name = attack.name, .not_assessed = obstacle});
    return !obstacle.empty();
  });
  std::vector<Scores> scores = run_attacks(attacks, view, folds);
  for (std::size_t i = 0; i < attacks.size(); ++i) {
    const MembershipAttack& attack = attacks[i];
    ScoredAttack& done = scored.emplace_back(ScoredAttack{attack.name, attack.attacker, std::move(scores[i]),
                                                          attack.needs_reference() && folds.size() > 1});
    if (done.scores.empty()) done.not_assessed = "The generator made no rows for it to learn from.";
    if (attack.columns != nullptr) done.columns = names_of_columns(view.release, attack.columns(view));
  }
  return scored;
}

std::vector<ScoredAttack> score_targets(const Case& audited) {
  const AuditOptions& options = audited.options;
  std::vector<MembershipAttack> attacks = attacks_under(options);
  std::erase_if(attacks, [&](const MembershipAttack& attack) {
    return !attack_is_wanted(options, attack.name, attack.is_slow);
  });
  std::vector<ScoredAttack> scored = run_label_free(audited, std::move(attacks));
  if (contains(options.attacks, shadow_attack) && !options.generator && !options.shadow_generator) {
    scored.push_back({.name = shadow_attack,
                      .not_assessed = "It needs the generator." +
                                      advice(" Give {} and {}.", "method"_option, "k"_option)});
  }
  std::stable_partition(scored.begin(), scored.end(),
                        [](const ScoredAttack& attack) { return !attack.scores.empty(); });
  if (attack_is_wanted(options, combined_attack)) {
    std::vector<Scores> inputs;
    for (const ScoredAttack& attack : scored) {
      if (!attack.scores.empty()) inputs.push_back(attack.scores);
    }
    scored.insert(scored.begin(), {combined_attack, Knowledge::labels,
                                   combined(*audited.view, std::move(inputs), audited.labels), true});
  }
  return scored;
}

}  // namespace

const std::vector<ScoredAttack>& scores_of(const Case& audited) {
  return audited.scores->get([&] { return score_targets(audited); });
}

ScoredAttack score_alone(const Case& audited, const std::string& attack) {
  std::vector<MembershipAttack> alone = attacks_under(audited.options);
  std::erase_if(alone, [&](const MembershipAttack& other) { return other.name != attack; });
  if (!alone.empty()) return run_label_free(audited, std::move(alone)).front();
  const std::vector<ScoredAttack>& all = scores_of(audited);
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
  const Dataset data = align(tables, tables.size() - 1, options.columns);
  const View view(data.tables[0].features, targets.rows(), data.tables.back().features, options.parameters,
                  options.seed);
  const Fold fold(view, first_indices(view.targets), reference ? data.tables[1].features : Frame());
  return run_attacks({&*found, 1}, view, std::array{&fold})[0];
}

}  // namespace synthwatch
