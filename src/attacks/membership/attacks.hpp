#pragma once

#include <span>
#include <string>
#include <variant>

#include "attacks/membership/view.hpp"

namespace synthwatch {

using Folds = std::span<const Fold* const>;

/// An attack that uses no labels: a built-in one, the shadow ensemble or the user's own. Each feeds
/// `combined`.
struct MembershipAttack {
  using OfView = Scores (*)(const View&);
  /// It needs a reference, and scores one fold at a time...
  using OfFold = Scores (*)(const Fold&);
  /// ...or all folds in one go. It returns no scores if it fails.
  using OfFolds = std::function<Scores(const View&, Folds)>;

  std::string name;
  Knowledge attacker;
  std::variant<OfView, OfFold, OfFolds> score;
  /// What the attack's success points to. Unknown for one that several mechanisms serve alike.
  Mechanism mechanism = Mechanism::unknown;
  /// Slow attacks run only on request.
  bool is_slow = false;
  /// It cannot run on fewer measurement columns.
  std::size_t fewest_measurements = 0;
  /// For an attack that chooses among the columns: those that it chose, strongest first.
  Indices (*columns)(const View&) = nullptr;
  /// Of a fold, if it needs a reference. A covariance takes two rows.
  std::size_t fewest_reference_rows = 2;

  [[nodiscard]] bool needs_reference() const { return !std::holds_alternative<OfView>(score); }
};

/// What became of an attack.
struct ScoredAttack {
  std::string name;
  Knowledge attacker = Knowledge::none;
  /// Empty if the attack could not run, and then `not_assessed` says why.
  Scores scores;
  bool cross_fitted = false;
  std::string not_assessed;
  std::vector<std::string> columns;
  /// It searches for what the release keeps, so it may single out a few members whom no other attack sees.
  bool is_search = false;
  Mechanism mechanism = Mechanism::unknown;
};

/// The built-in attacks.
std::span<const MembershipAttack> membership_attacks();

/// Puts the scores that `of_fold(i)` gives for the targets of each fold in the order of the view's targets.
Scores score_folds(const View& view, Folds folds, const std::function<Scores(std::size_t)>& of_fold);

/// Runs the attacks side by side. The folds hold each of the view's targets once.
std::vector<Scores> run_attacks(std::span<const MembershipAttack> attacks, const View& view, Folds folds);

Scores gen_lra(const Fold& fold);
Scores gen_lra_refit(const Fold& fold);
Scores domias(const Fold& fold);
Scores density(const View& view);
Scores dcr(const View& view);
Scores dcr_diff(const Fold& fold);
Scores dpi(const Fold& fold);
Scores monte_carlo(const View& view);
Scores local_neighborhood(const View& view);
Scores classifier(const Fold& fold);
Scores logan(const Fold& fold);
/// What `gen_lra` and `domias` return under `Density::flow`.
Scores gen_lra_by_flow(const Fold& fold);
Scores domias_by_flow(const Fold& fold);

/// The mean cost to the 2nd to 10th nearest release rows, less that to the nearest.
Scores gap_in(const View& view, Space space);
Scores rank_closeness(const View& view);
Scores shared_values(const View& view);
/// `shared_values` on the digits of the numbers, which a language model repeats from the rows that it
/// learned.
Scores shared_digits(const View& view);
Scores donors(const View& view);
Scores rivals(const View& view);
Scores segments(const View& view);
Scores blends(const View& view);

/// Scores of the same family as `gap_in` and `rivals`, for `combined` to weigh.
std::vector<Scores> neighbour_clues(const View& view, Space space);

}  // namespace synthwatch
