#include "sections/membership/label_free.hpp"

#include <cmath>
#include <deque>

#include "attacks/membership/shadow_ensemble.hpp"
#include "base/fail.hpp"
#include "base/wording.hpp"
#include "generators/synthesise.hpp"
#include "options/option.hpp"

namespace synthwatch {
namespace {

/// With a reference table there is one fold. Otherwise there are two, each with the other's non-members as
/// its reference.
std::deque<Fold> make_folds(const Case& audited) {
  const Labels& labels = audited.labels;
  std::deque<Fold> folds;
  if (audited.reference != nullptr) {
    folds.emplace_back(*audited.view, first_indices(labels.size()),
                       take_rows(audited.reference->features, reference_sample(audited)));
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
    check_custom_scores(name, part, folds[i]->rows.size());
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

}  // namespace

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
    done.mechanism = attack.mechanism;
    done.is_search = attack.columns != nullptr;
    if (done.is_search) done.columns = names_of_columns(view.release, attack.columns(view));
  }
  return scored;
}

void check_custom_scores(const std::string& name, const Scores& scores, std::size_t targets) {
  if (scores.size() != targets ||
      !std::ranges::all_of(scores, [](double score) { return std::isfinite(score); }))
    fail("the attack '{}' must return one finite score for each of its {} targets", name, targets);
}

Indices reference_sample(const Case& audited) {
  return sample_rows(*audited.reference, audited.options.targets, audited.options.seed, "reference");
}

}  // namespace synthwatch
