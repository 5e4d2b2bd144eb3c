// Gen-LRA and DOMIAS with a flow in place of the kernel density estimate.

#include "attacks/membership/attacks.hpp"
#include "base/random.hpp"
#include "learn/flow.hpp"

namespace synthwatch {
namespace {

/// A flow fitted on whitened rows. As in the kernel estimate, constant and collinear directions are dropped.
struct WhitenedFlow {
  /// Bounds the time of an epoch.
  static constexpr std::size_t most_rows = 10'000;

  WhitenedFlow(const Matrix<float>& all_rows, const View& view)
      : whiten(whitening(all_rows)),
        rows(whiten(all_rows.take(Random(view.seed, "flow rows").sample(all_rows.rows(), most_rows)))),
        flow(rows, {.epochs = view.parameters.epochs, .seed = view.seed}) {}

  [[nodiscard]] Scores log_density(const Matrix<float>& others) const {
    Scores densities = flow.log_density(whiten(others));
    for (double& value : densities) value += whiten.log_volume;
    return densities;
  }

  LinearMap whiten;
  Matrix<float> rows;
  Flow flow;
};

}  // namespace

Scores gen_lra_by_flow(const Fold& fold) {
  const View& view = fold.view;
  const WhitenedFlow reference(fold.standard_reference().cells, view);
  const std::vector<double> information = reference.flow.information(reference.rows, view.seed);
  const auto near = distinct_neighbours(view.nearest_release_ordinal(), fold.rows, view.parameters.gen_lra_k);
  const Matrix<float> release = reference.whiten(view.standard().release.cells.take(near.first));
  const std::vector<double> before = reference.flow.log_density(release);
  const Matrix<float> targets = reference.whiten(fold.standard_targets().cells);
  Scores scores(targets.rows());
  parallel_for(scores.size(), [&](std::size_t target) {
    const std::span<const std::size_t> neighbours = near.second.row(target);
    const Flow updated = reference.flow.with_row(targets.take(std::array{target}), information);
    const std::vector<double> after = updated.log_density(release.take(neighbours));
    for (std::size_t i = 0; i < after.size(); ++i) scores[target] += after[i] - before[neighbours[i]];
  });
  return scores;
}

Scores domias_by_flow(const Fold& fold) {
  const std::array tables{&fold.view.standard().release.cells, &fold.standard_reference().cells};
  std::array<Scores, 2> densities;
  parallel_for(tables.size(), [&](std::size_t i) {
    densities.at(i) = WhitenedFlow(*tables.at(i), fold.view).log_density(fold.standard_targets().cells);
  });
  return tabulate(fold.rows.size(), [&](std::size_t i) { return densities[0][i] - densities[1][i]; });
}

}  // namespace synthwatch
