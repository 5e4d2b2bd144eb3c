#include "attacks/reconstruction/matches.hpp"

namespace synthwatch::reconstruction {
namespace {

/// The nearest guesses that are compared with each real row.
constexpr std::size_t guesses_compared = 8;

Match compare_rows(const BlendSpace& space, const Frame& guesses, std::size_t guess, const Frame& real,
                   std::size_t row) {
  double steps_off = 0;
  double error = 0;
  std::size_t unequal = 0;
  for (const BlendedColumn& column : space.blended()) {
    const double guessed = guesses(guess, column.column);
    const double truth = real(row, column.column);
    if (is_missing(guessed) != is_missing(truth)) return Match::miss;
    if (is_missing(truth)) continue;
    steps_off += std::round(std::abs(guessed - truth) / std::max(column.step, column.real_step));
    error += std::abs(guessed - truth) / column.deviation;
  }
  if (steps_off > 1 && error > near_error * static_cast<double>(space.blended().size())) return Match::miss;
  for (const std::size_t column : space.copied())
    unequal += same_cell(guesses(guess, column), real(row, column)) ? 0 : 1;
  if (steps_off == 0 && unequal == 0) return Match::hit;
  return 4 * unequal <= space.copied().size() ? Match::near : Match::miss;
}

/// The blended columns, and the others only to break ties: many guesses can share their numbers.
Points matching_points(const BlendSpace& space, const Frame& rows) {
  const Points numbers = space.points(space.positions(rows));
  const std::size_t dimensions = numbers.cells.columns();
  Points points{.cells = {rows.rows, dimensions + 1}, .codes = 1, .mismatch = 1e-5F};
  const std::vector<std::uint64_t> others = row_hashes(take_columns(rows, space.copied()));
  for (std::size_t row = 0; row < rows.rows; ++row) {
    std::ranges::copy(numbers.cells.row(row), points.cells.row(row).begin());
    points.cells(row, dimensions) = static_cast<float>(others[row] % (1U << 24));
  }
  return points;
}

MatchedGuesses match_neighbours(const BlendSpace& space, const Frame& guesses, const Frame& real,
                                const Neighbours& nearby) {
  MatchedGuesses matches{std::vector(guesses.rows, Match::miss), std::vector(real.rows, Match::miss),
                         Indices(real.rows, MatchedGuesses::no_guess)};
  for (std::size_t row = 0; row < nearby.rows.rows(); ++row) {
    for (const std::size_t guess : nearby.rows.row(row)) {
      const Match match = compare_rows(space, guesses, guess, real, row);
      matches.guesses[guess] = std::max(matches.guesses[guess], match);
      matches.real[row] = std::max(matches.real[row], match);
      if (match == Match::hit) matches.first_hit[row] = std::min(matches.first_hit[row], guess);
    }
  }
  return matches;
}

}  // namespace

MatchedGuesses match_guesses(const BlendSpace& space, const Frame& guesses, const Frame& real) {
  if (guesses.rows == 0 || real.rows == 0) return match_neighbours(space, guesses, real, {});
  return match_neighbours(
      space, guesses, real,
      nearest(matching_points(space, real), matching_points(space, guesses), guesses_compared));
}

double near_twin_share(const BlendSpace& space, const Frame& real) {
  constexpr std::size_t most_asked = 2000;
  if (real.rows < 2) return 0;
  const std::size_t count = std::min(real.rows, most_asked);
  const Indices asked = tabulate(count, [&](std::size_t i) { return i * real.rows / count; });
  const Points points = matching_points(space, real);
  const Neighbours nearby =
      scan(points.take(asked), points, {.neighbours = guesses_compared, .own_rows = asked}).neighbours;
  const MatchedGuesses matches = match_neighbours(space, real, take_rows(real, asked), nearby);
  return 1 - static_cast<double>(std::ranges::count(matches.real, Match::miss)) / static_cast<double>(count);
}

}  // namespace synthwatch::reconstruction
