#include <gtest/gtest.h>

#include "attacks/reconstruction/junctions.hpp"
#include "attacks/reconstruction/lines.hpp"
#include "attacks/reconstruction/matches.hpp"
#include "attacks/reconstruction/oversampling.hpp"
#include "base/random.hpp"

namespace synthwatch::reconstruction {
namespace {

using Row = std::vector<double>;

/// Columns of numbers whose real values have this many decimals.
Frame frame_of(const std::vector<Row>& rows, std::optional<int> decimals,
               FieldKind kind = FieldKind::number) {
  const auto field = std::make_shared<const Field>(Field{.kind = kind, .decimals = decimals});
  return {rows.size(), tabulate(rows.at(0).size(), [&](std::size_t column) {
            return Series{field, tabulate(rows.size(), [&](std::size_t row) { return rows[row][column]; })};
          })};
}

double to_decimals(double value, int decimals) {
  return std::round(value * std::pow(10, decimals)) / std::pow(10, decimals);
}

std::vector<Row> normal_rows(std::size_t count, std::size_t width, int decimals, std::uint64_t seed) {
  Random random(seed, "rows");
  return tabulate(count, [&](std::size_t) {
    return tabulate(width, [&](std::size_t) { return to_decimals(random.normal(), decimals); });
  });
}

/// Eight points on the segment from each row to each of the next two, so four segments end at every row.
std::vector<Row> on_segments(const std::vector<Row>& real, int decimals) {
  Random random(1, "segments");
  return tabulate(16 * real.size(), [&](std::size_t i) {
    const Row& from = real[i / 16];
    const Row& to = real[(i / 16 + 1 + i % 2) % real.size()];
    const double along = random.uniform();
    return tabulate(from.size(), [&](std::size_t c) {
      return to_decimals(from[c] + along * (to[c] - from[c]), decimals);
    });
  });
}

Frame junction_guesses(const Frame& release) {
  const BlendSpace space(release);
  return recon_smote(space, release, find_junctions(space, Scatter(space, release), 2, 16));
}

TEST(BlendSpace, TakesEachColumnsStepFromTheReleaseAndNotFromTheRealTable) {
  const BlendSpace space(frame_of({{1, 0.25, 7.125}, {2, 0.5, 8}, {4, 1.75, 9.5}}, 1));
  EXPECT_DOUBLE_EQ(space.blended()[0].step, 1);
  EXPECT_DOUBLE_EQ(space.blended()[1].step, 0.01);
  EXPECT_DOUBLE_EQ(space.blended()[2].step, 0.001);
  EXPECT_DOUBLE_EQ(space.blended()[2].real_step, 0.1);
}

TEST(BlendSpace, UnderSignificantDigitsTheLargestValuesSetTheStep) {
  const auto rows = tabulate(100, [](std::size_t i) {
    return Row{i < 50 ? static_cast<double>(101 + i) / 1e5 : static_cast<double>(101 + i) / 10};
  });
  EXPECT_DOUBLE_EQ(BlendSpace(frame_of(rows, 5)).blended()[0].step, 0.1);
}

TEST(BlendSpace, ACodeIsBlendedIfTheReleaseHasFractionsOfIt) {
  const BlendSpace space(frame_of({{0, 0, 5}, {1, 0.37, 5}, {1, 1, 5}}, 0, FieldKind::code));
  EXPECT_EQ(space.copied(), (Indices{0, 2}));
}

TEST(Lines, CrossOnlyPastTheirEndsAndWithinRounding) {
  const Frame release = frame_of({{10, 0, 0},
                                  {30, 0, 0},
                                  {0, 10, 10},
                                  {0, 30, 30},
                                  {20, 10, 10},
                                  {20, 30, 30},
                                  {0, 10, 30},
                                  {0, 30, 51},
                                  {41, 0, 0},
                                  {61, 0, 0}},
                                 0);
  const BlendSpace space(release);
  const Scatter scatter(space, release);
  const auto line = [&](std::size_t first) { return Line(scatter, {first, first + 1}); };

  const std::optional<Crossing> corner = cross(line(0), line(2));
  ASSERT_TRUE(corner);
  const Matrix<double> origin = space.positions(frame_of({{0, 0, 0}}, 0));
  for (std::size_t axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(corner.value_or(Crossing{}).position.at(axis), origin(0, axis), 1e-9);
  EXPECT_FALSE(cross(line(0), line(4))) << "between the ends";
  EXPECT_FALSE(cross(line(0), line(6))) << "skew";
  EXPECT_FALSE(cross(line(0), line(8))) << "one line";
}

TEST(ReconSmote, FindsTheEndsOfSegmentsHoweverTheReleaseIsRounded) {
  const std::vector<Row> real = normal_rows(20, 5, 1, 1);
  for (const int decimals : {2, 4, 15}) {
    const Frame release = frame_of(on_segments(real, decimals), 1);
    const MatchedGuesses matches =
        match_guesses(BlendSpace(release), junction_guesses(release), frame_of(real, 1));
    EXPECT_GE(std::ranges::count(matches.real, Match::hit), 15) << decimals;
    EXPECT_EQ(std::ranges::count(matches.guesses, Match::miss), 0) << decimals;
  }
}

TEST(ReconSmote, GuessesNothingInIndependentRows) {
  for (const int decimals : {2, 15})
    EXPECT_EQ(junction_guesses(frame_of(normal_rows(300, 5, decimals, 2), 2)).rows, 0);
}

TEST(Matches, AHitIsEqualAndANearHitIsOneStepOff) {
  const BlendSpace space(frame_of({{0.1, 0.1}, {0.5, 0.9}, {0.9, 0.4}}, 1));
  const Frame real = frame_of({{0.2, 0.3}, {0.5, 0.5}, {0.8, 0.8}, {missing, 0.1}}, 1);
  const Frame guesses = frame_of({{0.9, 0.9}, {0.2, 0.3}, {0.5, 0.6}, {0.5, 0.1}}, 1);
  const MatchedGuesses matches = match_guesses(space, guesses, real);
  EXPECT_EQ(matches.real, (std::vector{Match::hit, Match::near, Match::miss, Match::miss}));
  EXPECT_EQ(matches.guesses, (std::vector{Match::miss, Match::hit, Match::near, Match::miss}));
  EXPECT_EQ(matches.first_hit[0], 1);
}

TEST(Matches, ARowsMatchDoesNotDependOnTheOtherRealRows) {
  const Frame guesses = frame_of(normal_rows(60, 3, 0, 3), 0);
  const Frame real = frame_of(normal_rows(200, 3, 0, 4), 0);
  const BlendSpace space(guesses);
  const std::vector<Match> together = match_guesses(space, guesses, real).real;
  const Indices few = first_indices(20);
  EXPECT_EQ(match_guesses(space, guesses, take_rows(real, few)).real, gather(together, few));
}

TEST(Oversampling, IsAClassThatClearlyGrewBesideTheCommonest) {
  const auto column = [](std::size_t zeros, std::size_t ones) {
    return Series{nullptr, tabulate(zeros + ones, [&](std::size_t i) { return i < zeros ? 0.0 : 1.0; })};
  };
  EXPECT_EQ(oversampled_classes(column(300, 40), column(300, 300)), Row{1});
  EXPECT_EQ(oversampled_classes(column(300, 40), column(0, 40)), Row{1});
  EXPECT_EQ(oversampled_classes(column(300, 40), column(290, 50)), Row{});
  EXPECT_EQ(oversampled_classes(column(300, 40), column(3000, 400)), Row{});
  EXPECT_EQ(oversampled_classes(column(300, 40), column(340, 0)), Row{});
}

TEST(Regions, HoldTheRowsNearestToTheirMiddle) {
  const Frame rows = frame_of({{0, 1}, {50, 52}, {1, 0}, {51, 50}, {2, 2}, {49, 49}}, 0);
  const BlendSpace space(rows);
  EXPECT_EQ(region_around(space.points(space.positions(rows)), 3, 3), (Indices{1, 3, 5}));
}

}  // namespace
}  // namespace synthwatch::reconstruction
