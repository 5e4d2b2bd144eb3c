#include "study/game.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/sequences.hpp"
#include "space/standardiser.hpp"
#include "synthwatch/demo.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

EpsilonGame played(const Table& real, const AuditOptions& options, const OutsideGenerator& outside,
                   double claim, std::size_t runs) {
  std::vector<GameSigns> blocks(runs / game_block_runs);
  parallel_for(blocks.size(), [&](std::size_t block) {
    blocks[block] = run_game({"outside", block}, real, options, {.generators = {{"outside", outside}}});
  });
  return judge_game(blocks, claim, 0);
}

/// Epsilon-private for adding or removing a row: Laplace noise on each count of a fixed grid, then sampling.
OutsideGenerator laplace_histogram(double epsilon) {
  return [epsilon](const Table& train, std::size_t rows, std::uint64_t seed) {
    constexpr double width = 10;
    Random random(seed, "laplace histogram");
    std::vector<double> mass(12);
    for (const double age : train.columns[0].numbers) ++mass.at(static_cast<std::size_t>(age / width));
    for (double& count : mass)
      count = std::max(0.0, count + (random.exponential() - random.exponential()) / epsilon);
    std::partial_sum(mass.begin(), mass.end(), mass.begin());
    std::vector<double> ages(rows);
    for (double& age : ages) {
      const auto bin = std::ranges::upper_bound(mass, random.uniform() * mass.back()) - mass.begin();
      age = width * (static_cast<double>(bin) + random.uniform());
    }
    return Table{.columns = {number_column("age", ages)}};
  };
}

TEST(DirectGame, RefutesSimulantsClaim) {
  const AuditOptions options{.generator = GeneratorOptions{Method::simulant}};
  const EpsilonGame game = played(simulate_trial(1000, 1), options, {}, 1, 400);
  EXPECT_TRUE(game.refuted) << game.lower_bound;
}

TEST(DirectGame, SparesALaplaceHistogramsTrueEpsilonAndRefutesAQuarterOfIt) {
  const Table ages{.columns = {simulate_trial(1000, 1).columns[3]}};
  const EpsilonGame game = played(ages, {}, laplace_histogram(1), 1, AssessOptions().game_runs);
  EXPECT_FALSE(game.refuted);
  EXPECT_GT(game.lower_bound, 0.25);
}

// A long study, for --gtest_also_run_disabled_tests.
TEST(DirectGame, DISABLED_JudgesALaplaceHistogramRightlyOnManyTables) {
  int true_refuted = 0;
  int quarter_refuted = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const Table ages{.columns = {simulate_trial(1000, seed).columns[3]}};
    const double bound =
        played(ages, {.seed = seed}, laplace_histogram(1), 1, AssessOptions().game_runs).lower_bound;
    true_refuted += bound > 1 ? 1 : 0;
    quarter_refuted += bound > 0.25 ? 1 : 0;
  }
  std::cout << "Of 40 games, " << true_refuted << " refuted epsilon and " << quarter_refuted
            << " a quarter of it.\n";
  EXPECT_LE(true_refuted, 3);  // Four of 40 at 1% have a chance below 0.001.
  EXPECT_GE(quarter_refuted, 36);
}

TEST(DirectGame, LearnsNothingFromTheSizeOfTheOutput) {
  const auto as_long_as_train = [](const Table& train, std::size_t, std::uint64_t) {
    return simulate_trial(train.rows(), 9);
  };
  EXPECT_EQ(played(simulate_trial(300, 1), {}, as_long_as_train, 0, 60).lower_bound, 0);
}

TEST(DirectGame, PlantsOneRowThatWidensTheDomainOfSomeColumnsOnly) {
  const GameTables tables = plant_outlier(simulate_trial(500, 2), {}, 0);
  ASSERT_EQ(tables.with.rows(), tables.without.rows() + 1);
  EXPECT_TRUE(to_csv(tables.with).starts_with(to_csv(tables.without)));
  const Dataset data = align(std::array{&tables.with}, 1, tables.columns);
  std::array<std::size_t, 2> inside{};
  std::array<std::size_t, 2> outside{};
  for (const Series& series : data.tables[0].features.columns) {
    std::vector<double> crowd = without_missing(series);
    const double outlier = series.values.back();
    crowd.pop_back();
    const bool is_discrete = series.field->is_discrete();
    const bool is_inside = is_discrete
                               ? contains(crowd, outlier)
                               : outlier > std::ranges::min(crowd) && outlier < std::ranges::max(crowd);
    ++(is_inside ? inside : outside)[is_discrete ? 1 : 0];
    EXPECT_LE(std::ranges::count(crowd, outlier), is_discrete ? 1 : 0) << series.field->name;
  }
  for (const std::size_t kind : {0, 1}) {
    EXPECT_GT(outside[kind], 0U);
    EXPECT_GE(inside[kind], outside[kind]);
  }
}

}  // namespace
}  // namespace synthwatch
