#include "attacks/membership/shadow_ensemble.hpp"

#include "attacks/membership/attacks.hpp"
#include "base/random.hpp"
#include "learn/trees.hpp"
#include "space/famd.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// These bound the time of one run, and that of the trees which learn from all runs.
constexpr std::size_t most_shadow_rows = 4000;
constexpr std::size_t most_examples = 60'000;
/// However many runs there are, each gives enough examples to show its range of scores.
constexpr std::size_t fewest_examples_a_run = 100;

/// Mean costs to the nearest 1, 2, 5 and 10 release rows, and the nearest's lead over the second and over the
/// rest.
void add_distance_features(const Matrix<float>& costs, std::vector<Scores>& features) {
  const auto add = [&](const auto& of_costs) {
    features.push_back(tabulate(costs.rows(), [&](std::size_t i) { return of_costs(costs.row(i)); }));
  };
  for (const std::size_t most : {1, 2, 5, 10}) {
    add([&](std::span<const float> near) {
      return std::reduce(near.data(), near.data() + std::min(most, near.size()), 0.0);
    });
  }
  for (const std::size_t most : {2, 10})
    add([&](std::span<const float> near) { return later_cost(near, most) - near[0]; });
}

/// What needs no reference: distances in the data space, with and without categories, and in the latent
/// space.
std::vector<Scores> release_features(const View& view, std::optional<std::size_t> components) {
  std::vector<Scores> features{monte_carlo(view)};
  for (const Space space : {Space::standard, Space::numbers})
    add_distance_features(view.release_costs(space).values, features);
  const Famd latent(view.release, components.value_or(default_components(view.release)));
  const Points targets = latent(take_rows(view.candidates, first_indices(view.targets)));
  add_distance_features(
      nearest_costs(targets, latent(view.release), PairTerm::squared, View::usual_neighbours).values,
      features);
  return features;
}

/// Scores become ranks within the run, since a shadow table is smaller than the real one. The targets' own
/// cells follow.
Matrix<float> feature_rows(const std::vector<Scores>& of_release, const Fold& fold,
                           const Matrix<float>& own_cells) {
  std::vector<Scores> columns{domias(fold), dcr_diff(fold)};
  for (const Scores& feature : of_release) columns.push_back(gather(feature, fold.rows));
  for (Scores& column : columns) column = mid_ranks(column);
  Matrix<float> by_column = from_columns<float>(columns).transposed();
  by_column.append(own_cells.transposed());
  return by_column.transposed();
}

struct Examples {
  Matrix<float> features;
  std::vector<float> is_member;
};

/// Half the rows train the generator. Of the rest, half are non-members and half the run's reference.
Examples run_shadow(const Fold& fold, const ShadowOptions& options, std::size_t run) {
  Random random(fold.view.seed, "shadow run", run);
  const Indices rows = random.sample(fold.reference.rows, most_shadow_rows);
  const std::size_t members = rows.size() / 2;
  const std::size_t others = rows.size() / 4;
  const ShadowTables tables =
      options.generator(fold.reference, std::span(rows).first(members), random() >> 33);
  if (tables.release.rows == 0) return {};

  const auto targets = std::span(rows).first(members + others);
  const View view(take_rows(tables.auxiliary, targets), targets.size(), tables.release, fold.view.parameters,
                  fold.view.seed);
  const Fold all(view, first_indices(targets.size()),
                 take_rows(tables.auxiliary, std::span(rows).subspan(targets.size())));
  const Matrix<float> features = feature_rows(release_features(view, options.components), all,
                                              fold.standard_reference().cells.take(targets));
  const Indices kept =
      random.sample(targets.size(), std::max(fewest_examples_a_run, most_examples / options.runs));
  return {features.take(kept),
          tabulate(kept.size(), [&](std::size_t i) { return kept[i] < members ? 1.0F : 0.0F; })};
}

}  // namespace

Scores shadow_ensemble(const View& view, std::span<const Fold* const> folds, const ShadowOptions& options) {
  std::vector<Examples> runs(std::max(options.runs, folds.size()));
  parallel_for(
      runs.size(), [&](std::size_t run) { runs[run] = run_shadow(*folds[run % folds.size()], options, run); },
      "shadow runs");
  std::vector<Examples> by_fold(folds.size());
  for (std::size_t run = 0; run < runs.size(); ++run) {
    Examples& all = by_fold[run % folds.size()];
    if (all.is_member.empty()) all.features = {0, runs[run].features.columns()};
    all.features.append(runs[run].features);
    std::ranges::copy(runs[run].is_member, std::back_inserter(all.is_member));
  }
  if (std::ranges::any_of(by_fold, [](const Examples& all) { return all.is_member.empty(); })) return {};

  const std::vector<Scores> of_release = release_features(view, options.components);
  // Shallow trees, small steps and leaves of 40 examples or more: the runs share rows, which deep trees would
  // learn.
  const TreeOptions boosting{.rounds = 80,
                             .depth = 4,
                             .learning_rate = 0.1,
                             .column_share = 0.5,
                             .leaf_weight = 10,
                             .seed = view.seed};
  return score_folds(view, folds, [&](std::size_t i) {
    const Trees trees(by_fold[i].features, by_fold[i].is_member, boosting);
    return trees.predict(feature_rows(of_release, *folds[i], folds[i]->standard_targets().cells));
  });
}

}  // namespace synthwatch
