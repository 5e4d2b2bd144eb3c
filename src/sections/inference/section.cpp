#include "sections/inference/section.hpp"

#include <fmt/format.h>

#include "attacks/inference/guesses.hpp"
#include "base/parallel.hpp"
#include "base/wording.hpp"
#include "sections/criteria/criterion.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr const char* all_secrets = "(all secrets at once)";

bool is_constant_secret(const Series& series) {
  return std::ranges::all_of(series.values, [&](double cell) { return same_cell(cell, series.values[0]); });
}

/// Hits on each secret and, if `jointly`, on all of them at once.
std::vector<Outcome> inference_outcomes(const Gower& gower, const Frame& targets,
                                        std::span<const std::size_t> secrets,
                                        const std::vector<std::vector<double>>& guesses, bool jointly) {
  std::vector<Outcome> outcomes = tabulate(secrets.size(), [&](std::size_t i) {
    return Outcome{targets.field(secrets[i]).name, right_guesses(gower, targets, secrets[i], guesses[i])};
  });
  if (!jointly) return outcomes;
  outcomes.push_back({all_secrets, tabulate(targets.rows, [&](std::size_t target) {
                        const auto is_right = [&](const Outcome& one) { return one.values[target] > 0; };
                        return std::ranges::all_of(outcomes, is_right) ? 1.0 : 0.0;
                      })});
  return outcomes;
}

/// As `guess_secrets`, by an attacker who ignores the target.
std::vector<std::vector<double>> blind_guesses(const Frame& release, std::span<const std::size_t> secrets,
                                               std::size_t targets) {
  std::vector<std::vector<double>> guesses(secrets.size());
  parallel_for(secrets.size(), [&](std::size_t i) {
    guesses[i].assign(targets, commonest_value(release.columns[secrets[i]]));
  });
  return guesses;
}

/// It makes no finding, so 2,000 targets are enough.
std::optional<FiveNeighbourTest> five_neighbour_test(const Case& audited, const Gower& gower,
                                                     const InferenceTask& task) {
  const TargetSample sample = first_targets(audited, 2000);
  const Indices member_rows = sample.labels.side(true);
  if (member_rows.empty() || member_rows.size() == sample.rows.rows) return std::nullopt;
  const Frame members = take_rows(sample.rows, member_rows);
  const Labels member_labels = sample.labels.take(member_rows);
  const TypedTable& unseen = *(audited.reference != nullptr ? audited.reference : audited.holdout);
  const Frame real_rows = take_rows(
      unseen.features, sample_rows(unseen, audited.options.targets, audited.options.seed, "five neighbours"));

  const auto from_release = guess_secrets(gower, sample.rows, audited.release.features, task, 5);
  const auto from_real_rows = guess_secrets(gower, members, real_rows, task, 5);
  FiveNeighbourTest test{.real_rows = real_rows.rows};
  for (std::size_t i = 0; i < task.secrets.size(); ++i) {
    const std::size_t secret = task.secrets[i];
    const std::vector<double> errors = guess_errors(gower, sample.rows, secret, from_release[i]);
    const NeighbourErrors column{
        side_rate(errors, sample.labels, true), side_rate(errors, sample.labels, false),
        side_rate(guess_errors(gower, members, secret, from_real_rows[i]), member_labels, true)};
    test.columns.emplace_back(members.field(secret).name, column);
    if (column.members.value < column.members_from_real_rows.value) ++test.share_release_better;
  }
  test.share_release_better /= static_cast<double>(task.secrets.size());
  return test;
}

/// Whether all of the given secrets are guessed.
std::vector<double> all_guessed(const Indices& known, const Indices& secrets, const Case& audited) {
  const Gower gower(audited.targets, audited.release.features);
  const InferenceTask task{.known = gower.varied(known), .secrets = secrets};
  const auto can_be_guessed = [&](std::size_t secret) {
    return !is_constant_secret(audited.targets.columns[secret]) &&
           task.known.size() > (contains(task.known, secret) ? 1U : 0U);
  };
  if (!std::ranges::all_of(secrets, can_be_guessed)) return {};
  const Frame targets = searched_targets(audited).rows;
  const auto guesses = guess_secrets(gower, targets, audited.release.features, task, 1);
  return inference_outcomes(gower, targets, secrets, guesses, true).back().values;
}

/// The outcomes are those of each secret, and then perhaps that of all at once.
std::vector<CriterionAttack> inference_attacks(const std::vector<Outcome>& outcomes,
                                               const InferenceTask& task, const Frame& frame,
                                               const std::string& known) {
  const Indices& secrets = task.secrets;
  const std::string example = outcomes.size() > 1 ? "a secret such as " : "";
  return tabulate(outcomes.size(), [&](std::size_t i) {
    const bool is_single = i < secrets.size();
    const Indices sought = is_single ? Indices{secrets[i]} : secrets;
    return CriterionAttack{
        outcomes[i], std::bind_front(all_guessed, task.known, sought),
        fmt::format("Someone who knows {} can look up {} in the release. The answer is right", known,
                    is_single ? example + "'" + outcomes[i].name + "'" : "all the secret columns at once"),
        names_of_columns(frame, sought)};
  });
}

Assessed<InferenceFigures> inference_under(const Case& audited, const ColumnRoles& roles) {
  const Frame& release = audited.release.features;
  const bool in_turn = roles.secret.empty();
  const Gower gower(audited.targets, release);
  InferenceTask task{.known = gower.varied(roles.known)};
  InferenceFigures figures{.known = names_of_columns(release, in_turn ? Indices() : roles.known)};
  for (const std::size_t column : in_turn ? roles.known : roles.secret) {
    const std::string& name = release.field(column).name;
    if (is_constant_secret(audited.targets.columns[column])) {
      figures.constant.push_back(name);
    } else {
      task.secrets.push_back(column);
    }
  }
  if (task.secrets.empty() || task.known.size() < (in_turn ? 2U : 1U)) {
    return not_assessed<InferenceFigures>(
        "Inference needs a known column and a secret one, each with more than one value.");
  }

  const TargetSample targets = searched_targets(audited);
  const auto outcomes_of = [&](const std::vector<std::vector<double>>& guesses) {
    const bool jointly = !in_turn && !audited.options.secret.empty() && task.secrets.size() > 1;
    return inference_outcomes(gower, targets.rows, task.secrets, guesses, jointly);
  };
  const std::vector<Outcome> outcomes = outcomes_of(guess_secrets(gower, targets.rows, release, task, 1));
  const std::string known = in_turn ? "a person's other columns" : "a person's " + listed(figures.known, 5);
  Evidence evidence = criterion_evidence(audited, FindingKind::inference, Knowledge::known_columns,
                                         inference_attacks(outcomes, task, release, known), targets.labels);

  const std::vector<Outcome> blind = outcomes_of(blind_guesses(release, task.secrets, targets.rows.rows));
  const Indices members = targets.labels.side(true);
  std::vector<AttackTally> tallies;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    tallies.push_back(tally_hits(outcomes[i].name, outcomes[i].values, targets.labels));
    tallies.back().blind_rate = mean(gather(blind[i].values, members));
    figures.commonest_value.emplace_back(outcomes[i].name, tallies.back().blind_rate);
  }
  static_cast<CriterionFigures&>(figures) =
      criterion_figures(tallies, targets.labels, Knowledge::known_columns);
  figures.five_neighbours = five_neighbour_test(audited, gower, task);
  return {{std::move(figures)}, std::move(evidence)};
}

}  // namespace

Assessed<InferenceFigures> assess_inference(const Case& audited) {
  return under_all_roles(audited, inference_under);
}

}  // namespace synthwatch
