#include "attacks/membership/attacks.hpp"

#include "attacks/membership/models/models.hpp"
#include "attacks/membership/subsets/subsets.hpp"

namespace synthwatch {

std::span<const MembershipAttack> membership_attacks() {
  static const std::vector<MembershipAttack> attacks{
      {"gen_lra", Knowledge::reference, gen_lra, Mechanism::near_copies},
      {"gen_lra_refit", Knowledge::reference, gen_lra_refit, Mechanism::unknown, true},
      {"domias", Knowledge::reference, domias},
      {"density", Knowledge::release, density},
      {"dcr", Knowledge::release, dcr, Mechanism::near_copies},
      {"dcr_diff", Knowledge::reference, dcr_diff, Mechanism::near_copies},
      {"dpi", Knowledge::reference, dpi},
      {"monte_carlo", Knowledge::release, monte_carlo},
      {"local_neighborhood", Knowledge::release, local_neighborhood},
      {"classifier", Knowledge::reference, classifier},
      {"logan", Knowledge::reference, logan, Mechanism::unknown, true},
      {"gap", Knowledge::release, +[](const View& view) { return gap_in(view, Space::standard); },
       Mechanism::near_copies},
      {"gap_whitened", Knowledge::release, +[](const View& view) { return gap_in(view, Space::whitened); },
       Mechanism::near_copies},
      {"gap_quantiles", Knowledge::candidates,
       +[](const View& view) { return gap_in(view, Space::quantiles); }, Mechanism::near_copies},
      {"numbers_only", Knowledge::release, +[](const View& view) { return gap_in(view, Space::numbers); },
       Mechanism::near_copies, false, 1},
      {"rank_closeness", Knowledge::candidates, rank_closeness, Mechanism::near_copies},
      {"shared_values", Knowledge::candidates, shared_values},
      {"shared_digits", Knowledge::candidates, shared_digits, Mechanism::reused_values},
      {"donors", Knowledge::candidates, donors, Mechanism::reused_values},
      {"rivals", Knowledge::candidates, rivals, Mechanism::near_copies},
      {"segments", Knowledge::candidates, segments, Mechanism::near_copies, false, 2},
      {"blends", Knowledge::candidates, blends, Mechanism::near_copies, false, 1},
      {"column_subsets", Knowledge::candidates, column_subsets, Mechanism::few_columns, false, 0,
       subset_columns},
      {"marginal_tree", Knowledge::candidates, marginal_tree, Mechanism::fine_statistics},
      {"marginal_network", Knowledge::candidates, marginal_network, Mechanism::fine_statistics},
      {"marginal_pairs", Knowledge::candidates, marginal_pairs, Mechanism::fine_statistics},
      {"copula", Knowledge::candidates, copula, Mechanism::fine_statistics},
  };
  return attacks;
}

Scores score_folds(const View& view, Folds folds, const std::function<Scores(std::size_t)>& of_fold) {
  Scores scores(view.targets);
  parallel_for(folds.size(), [&](std::size_t fold) {
    const Scores part = of_fold(fold);
    for (std::size_t i = 0; i < part.size(); ++i) scores[folds[fold]->rows[i]] = part[i];
  });
  return scores;
}

std::vector<Scores> run_attacks(std::span<const MembershipAttack> attacks, const View& view, Folds folds) {
  // Each fold is a task of its own, so that a slow learner's folds run side by side.
  const std::size_t parts = std::max<std::size_t>(folds.size(), 1);
  std::vector<Scores> done(attacks.size() * parts);
  const auto run = [&](std::size_t task) {
    const MembershipAttack& attack = attacks[task / parts];
    if (const auto* of_fold = std::get_if<MembershipAttack::OfFold>(&attack.score)) {
      done[task] = (*of_fold)(*folds[task % parts]);
    } else if (task % parts == 0) {
      const auto* of_folds = std::get_if<MembershipAttack::OfFolds>(&attack.score);
      done[task] = of_folds != nullptr ? (*of_folds)(view, folds)
                                       : std::get<MembershipAttack::OfView>(attack.score)(view);
    }
  };
  parallel_for(done.size(), run, "attacking the release");
  return tabulate(attacks.size(), [&](std::size_t i) {
    const auto of_fold = [&](std::size_t fold) { return std::move(done[i * parts + fold]); };
    return std::holds_alternative<MembershipAttack::OfFold>(attacks[i].score)
               ? score_folds(view, folds, of_fold)
               : of_fold(0);
  });
}

}  // namespace synthwatch
