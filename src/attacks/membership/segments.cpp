// Generators that blend neighbours leave release rows on, or close to, the segment between two members.

#include <cmath>

#include "attacks/membership/attacks.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Keeps a blend without any rounding from outweighing all others.
constexpr double least_square = 1e-6;
/// Keeps the fit of an end with no weight finite.
constexpr double least_squared_weight = 1e-9;

/// Measurements, and then codes that are drawn from the blended rows and not averaged.
Points blendable(const View& view, const Frame& frame, bool with_codes) {
  const Matrix<float> numbers = view.standardiser().numbers_only(frame).cells;
  const Indices codes = indices_where(
      frame.width(), [&](std::size_t column) { return with_codes && frame.field(column).is_discrete(); });
  Points points{.cells = {frame.rows, numbers.columns() + codes.size()}, .codes = codes.size()};
  for (std::size_t row = 0; row < frame.rows; ++row) {
    const auto first_code = std::ranges::copy(numbers.row(row), points.cells.row(row).begin()).out;
    std::ranges::transform(codes, first_code,
                           [&](std::size_t column) { return level_code(frame(row, column)); });
  }
  return points;
}

/// For each candidate near a release row, ln of the row's squared distance from the best segment between that
/// candidate and another, over the square of the candidate's weight in the blend. A code that neither end has
/// adds to the distance.
std::vector<double> segment_fits(std::span<const float> row, const Points& candidates,
                                 std::span<const std::uint32_t> near) {
  const std::size_t numbers = row.size() - candidates.codes;
  Matrix<double> offsets(near.size(), numbers);
  Matrix<float> misses(near.size(), candidates.codes);
  for (std::size_t i = 0; i < near.size(); ++i) {
    const std::span<const float> cells = candidates.cells.row(near[i]);
    std::ranges::transform(cells.first(numbers), row, offsets.row(i).begin(), std::minus<double>());
    std::ranges::transform(cells.subspan(numbers), row.subspan(numbers), misses.row(i).begin(),
                           std::not_equal_to());
  }
  const auto product = [](const auto& rows, std::size_t i, std::size_t j) {
    return std::transform_reduce(rows.row(i).begin(), rows.row(i).end(), rows.row(j).begin(), 0.0);
  };
  const auto squares = tabulate(near.size(), [&](std::size_t i) { return product(offsets, i, i); });
  auto fits = tabulate(near.size(), [&](std::size_t i) {
    return least_square + squares[i] + candidates.mismatch * product(misses, i, i);
  });
  for (std::size_t i = 0; i < near.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double both = product(offsets, i, j);
      const double length = squares[i] + squares[j] - 2 * both;
      const double along = length > 0 ? std::clamp((squares[i] - both) / length, 0.0, 1.0) : 0;
      const double residual =
          least_square +
          std::max(0.0, squares[i] - 2 * along * (squares[i] - both) + along * along * length) +
          candidates.mismatch * product(misses, i, j);
      // A row at one end of a segment lies on it whatever the other end is, so that end gets no credit.
      fits[i] = std::min(fits[i], residual / std::max(least_squared_weight, (1 - along) * (1 - along)));
      fits[j] = std::min(fits[j], residual / std::max(least_squared_weight, along * along));
    }
  }
  for (double& fit : fits) fit = std::log(fit);
  return fits;
}

/// Each target's best fit to a release row, against the median of the candidates that are near that row in
/// `space`.
Scores best_segment(const View& view, Space space, bool with_codes) {
  const Rivalry& rivalry = view.rivalry(space);
  const Points candidates = blendable(view, view.candidates, with_codes);
  const Points release = blendable(view, take_rows(view.release, rivalry.release_rows), with_codes);
  Matrix<double> claims(release.rows(), rivalry.candidates.count());
  parallel_blocks(claims.rows(), 256, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::vector<double> fits =
          segment_fits(release.cells.row(i), candidates, rivalry.candidates.rows.row(i));
      const double typical = median(fits);
      std::ranges::transform(fits, claims.row(i).begin(), [&](double fit) { return typical - fit; });
    }
  });
  Scores scores(view.candidates.rows);
  for (std::size_t i = 0; i < claims.values().size(); ++i) {
    double& score = scores[rivalry.candidates.rows.values()[i]];
    score = std::max(score, claims.values()[i]);
  }
  scores.resize(view.targets);
  return scores;
}

}  // namespace

Scores segments(const View& view) {
  Scores scores = best_segment(view, Space::numbers, false);
  std::ranges::transform(scores, best_segment(view, Space::quantiles, false), scores.begin(), std::plus());
  return scores;
}

Scores blends(const View& view) {
  return best_segment(view, Space::quantiles, true);
}

}  // namespace synthwatch
