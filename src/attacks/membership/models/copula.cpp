// A member pulls the release's covariance towards itself, so it lies less far out under that than under the
// covariance of the other candidates.

#include <cmath>

#include "attacks/membership/models/cells.hpp"
#include "attacks/membership/models/models.hpp"
#include "kernels/product.hpp"
#include "space/sampling.hpp"
#include "stats/intervals.hpp"
#include "stats/linear_algebra.hpp"

namespace synthwatch {
namespace {

/// Added to every variance, so that a constant or repeated column does no harm.
constexpr double copula_ridge = 1e-4;
/// Columns are taken in groups, each with at least this many rows a column, and at a cost linear in the
/// columns.
constexpr std::size_t rows_for_a_column = 4;
constexpr std::size_t largest_group = 128;
/// More release rows than this add little to the covariance.
constexpr std::size_t most_copula_rows = 200'000;
/// Ranks become normal scores through a table of this size.
constexpr std::size_t normal_steps = 8192;

Matrix<float> normal_cells(const Matrix<float>& ranks, const Indices& rows, const Indices& columns) {
  static const std::vector<float> scores = tabulate(normal_steps + 1, [](std::size_t step) {
    return static_cast<float>(normal_quantile((static_cast<double>(step) + 0.5) / (normal_steps + 1)));
  });
  Matrix<float> cells(rows.size(), columns.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < columns.size(); ++j)
      cells(i, j) = scores[static_cast<std::size_t>(ranks(rows[i], columns[j]) * normal_steps)];
  }
  return cells;
}

/// The squared Mahalanobis distance of each target from the rows.
Scores squared_distances(Matrix<float> targets, const Matrix<float>& rows) {
  const Moments fitted = moments(rows);
  const Spectrum found = spectrum(fitted.covariance);
  Matrix<float> whitening(rows.columns(), rows.columns());
  for (std::size_t i = 0; i < whitening.rows(); ++i) {
    for (std::size_t j = 0; j < whitening.columns(); ++j)
      whitening(i, j) = static_cast<float>(found.axes(i, j) / std::sqrt(found.values[j] + copula_ridge));
  }
  for (std::size_t i = 0; i < targets.rows(); ++i)
    std::ranges::transform(targets.row(i), fitted.mean, targets.row(i).begin(), std::minus());
  const Matrix<float> white = multiply(targets, whitening);
  return tabulate(white.rows(), [&](std::size_t i) {
    return std::inner_product(white.row(i).begin(), white.row(i).end(), white.row(i).begin(), copula_ridge);
  });
}

Scores copula_evidence(const View& view, const Indices& release_rows, const Indices& columns) {
  const Matrix<float> candidates =
      normal_cells(view.ranked()[0].ranks, first_indices(view.candidates.rows), columns);
  const Matrix<float> release = normal_cells(view.ranked()[1].ranks, release_rows, columns);
  const Matrix<float> targets = candidates.take(first_indices(view.targets));
  const Scores real = squared_distances(targets, candidates);
  const Scores synthetic = squared_distances(targets, release);
  const auto count = static_cast<double>(candidates.rows());
  return tabulate(view.targets, [&](std::size_t i) {
    // Leaving a row out divides its distance by one less its leverage (Sherman and Morrison).
    return std::log(real[i] / std::max(1 - real[i] / count, 1 / count) / synthetic[i]);
  });
}

}  // namespace

Scores copula(const View& view) {
  const std::size_t width = view.candidates.width();
  const std::size_t most = std::clamp<std::size_t>(
      std::min(view.candidates.rows, view.release.rows) / rows_for_a_column, 1, largest_group);
  std::vector<Scores> groups((width + most - 1) / most);
  const Indices release_rows = sample_by_content(view.release, view.seed, most_copula_rows);
  parallel_for(groups.size(), [&](std::size_t group) {
    const std::size_t first = group * width / groups.size();
    groups[group] = copula_evidence(view, release_rows,
                                    evenly_spaced(first, (group + 1) * width / groups.size() - first, width));
  });
  Scores scores(view.targets);
  for (const Scores& group : groups) std::ranges::transform(scores, group, scores.begin(), std::plus());
  return scores;
}

}  // namespace synthwatch
