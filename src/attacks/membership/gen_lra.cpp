// Gen-LRA: how much likelier the release rows nearest to a target become when it joins the reference.

#include <cmath>

#include "attacks/membership/attacks.hpp"

namespace synthwatch {
namespace {

double log_add(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

/// A fold's targets and the release rows near them, in the space where the reference's kernel is the unit
/// one.
struct Surroundings {
  Points targets;
  Points release;
  /// For each target, its neighbours as rows of `release`.
  Matrix<std::size_t> neighbours;
  /// ln of the sum of the reference's kernels at each row of `release`.
  std::vector<double> log_sums;

  explicit Surroundings(const Fold& fold) {
    Indices used;
    std::tie(used, neighbours) =
        distinct_neighbours(fold.view.nearest_release_ordinal(), fold.rows, fold.view.parameters.gen_lra_k);
    const KernelDensity& reference = fold.reference_density();
    targets.cells = reference.to_unit(fold.standard_targets().cells);
    release.cells = reference.to_unit(fold.view.standard().release.cells.take(used));
    log_sums = reference.centres.log_sums(release);
  }
};

double dot(std::span<const float> a, std::span<const float> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(), std::multiplies<double>());
}

/// Adding the target u (whitened and centred) to m rows turns their covariance I into a (I + b u u'), with
/// a = (m - 1) / m and b = m / (m^2 - 1). So the refitted kernel is the old one after a squeeze along u.
double refit_score(const Fold& fold, const Surroundings& around, std::size_t target) {
  const KernelDensity& reference = fold.reference_density();
  const std::span<const float> axis = around.targets.cells.row(target);
  const auto m = static_cast<double>(fold.reference.rows);
  const double length = dot(axis, axis);
  const double stretch = 1 + m / (m * m - 1) * length * reference.factor * reference.factor;
  const double new_factor =
      fold.view.parameters.bandwidth * silverman_factor(fold.reference.rows + 1, axis.size());
  const double scale = reference.factor / (new_factor * std::sqrt((m - 1) / m));
  // The squeeze takes the share 1 - 1 / stretch off the square along u.
  const double pull = length > 0 ? scale * std::sqrt((1 - 1 / stretch) / length) : 0;
  const Squeeze squeeze{scale * scale, tabulate(axis.size(), [&](std::size_t i) { return pull * axis[i]; })};

  const std::span<const std::size_t> near = around.neighbours.row(target);
  std::vector<double> new_sums = reference.centres.log_sums(around.release.take(near), squeeze);
  for (std::size_t j = 0; j < near.size(); ++j)
    new_sums[j] = log_add(new_sums[j], -squeeze.square(around.release.cells.row(near[j]), axis) / 2);
  const double new_normaliser = reference.log_normaliser + std::log(m / (m + 1)) +
                                static_cast<double>(axis.size()) * std::log(scale) - std::log(stretch) / 2;
  const double floor = std::log(1e-20);  // The reference code adds it to each density.
  double score = 0;
  for (std::size_t j = 0; j < near.size(); ++j) {
    score += log_add(new_sums[j] + new_normaliser, floor) -
             log_add(around.log_sums[near[j]] + reference.log_normaliser, floor);
  }
  return score;
}

}  // namespace

Scores gen_lra(const Fold& fold) {
  if (fold.view.parameters.density == Density::flow) return gen_lra_by_flow(fold);
  const Surroundings around(fold);
  const auto m = static_cast<double>(fold.reference.rows);
  Scores scores(fold.rows.size(), static_cast<double>(around.neighbours.columns()) * std::log(m / (m + 1)));
  parallel_blocks(scores.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t target = begin; target < end; ++target) {
      const std::span<const float> x = around.targets.cells.row(target);
      for (const std::size_t row : around.neighbours.row(target)) {
        const double square = Squeeze().square(x, around.release.cells.row(row));
        scores[target] += log_add(0, -square / 2 - around.log_sums[row]);
      }
    }
  });
  return scores;
}

Scores gen_lra_refit(const Fold& fold) {
  const Surroundings around(fold);
  Scores scores(fold.rows.size());
  parallel_for(scores.size(),
               [&](std::size_t target) { scores[target] = refit_score(fold, around, target); });
  return scores;
}

}  // namespace synthwatch
