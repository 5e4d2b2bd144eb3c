#include "attacks/membership/attacks.hpp"

#include "attacks/membership/models/models.hpp"
#include "attacks/membership/subsets/subsets.hpp"

namespace synthwatch {

std::span<const MembershipAttack> membership_attacks() {
  static const std::vector<MembershipAttack> attacks{
      {"gen_lra", Knowledge::reference, gen_lra},
      {"gen_lra_refit", Knowledge::reference, gen_lra_refit, true},
      {"domias", Knowledge::reference, domias},
      {"density", Knowledge::release, density},
      {"dcr", Knowledge::release, dcr},
      {"dcr_diff", Knowledge::reference, dcr_diff},
      {"dpi", Knowledge::reference, dpi},
      {"monte_carlo", Knowledge::release, monte_carlo},
      {"local_neighborhood", Knowledge::release, local_neighborhood},
      {"classifier", Knowledge::reference, classifier},
      {"logan", Knowledge::reference, logan, true},
      {"gap", Knowledge::release, +[](const View& view) { return gap_in(view, Space::standard); }},
      {"gap_whitened", Knowledge::release, +[](const View& view) { return gap_in(view, Space::whitened); }},
      {"gap_quantiles", Knowledge::candidates,
       +[](const View& view) { return gap_in(view, Space::quantiles); }},
      {"numbers_only", Knowledge::release, +[](const View& view) { return gap_in(view, Space::numbers); },
       false, 1},
      {"rank_closeness", Knowledge::candidates, rank_closeness},
      {"shared_values", Knowledge::candidates, shared_values},
      {"shared_digits", Knowledge::candidates, shared_digits},
      {"donors", Knowledge::candidates, donors},
      {"rivals", Knowledge::candidates, rivals},
      {"segments", Knowledge::candidates, segments, false, 2},
      {"blends", Knowledge::candidates, blends, false, 1},
      {"column_subsets", Knowledge::candidates, column_subsets, false, 0, subset_columns},
      {"marginal_tree", Knowledge::candidates, marginal_tree},
      {"marginal_network", Knowledge::candidates, marginal_network},
      {"marginal_pairs", Knowledge::candidates, marginal_pairs},
      {"copula", Knowledge::candidates, copula},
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
