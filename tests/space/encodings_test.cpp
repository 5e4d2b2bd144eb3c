#include <gmock/gmock.h>

#include "base/random.hpp"
#include "base/sorted.hpp"
#include "space/density.hpp"
#include "space/famd.hpp"
#include "space/quantiles.hpp"
#include "space/ranks.hpp"
#include "space/sampling.hpp"
#include "space/standardiser.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summaries.hpp"
#include "support/trial.hpp"

namespace synthwatch {
namespace {

Frame one_column(std::vector<double> values) {
  return {values.size(), {{std::make_shared<Field>(), std::move(values)}}};
}

TEST(Standardiser, AMissingValueBecomesTheMedianAndAFlag) {
  const Frame basis = one_column({1, 2, 6, missing});
  const Matrix<float> cells = Standardiser(basis, basis).ordinal(basis);
  ASSERT_EQ(cells.columns(), 2);
  EXPECT_EQ(cells(3, 0), cells(1, 0));
  EXPECT_GT(cells(3, 1), cells(1, 1));
}

TEST(Standardiser, AConstantOfTheBasisIsScaledByTheFallbackOrDropped) {
  const Frame constant = one_column({5, 5});
  EXPECT_EQ(Standardiser(constant, one_column({0, 4})).ordinal(one_column({9}))(0, 0), 2);
  EXPECT_EQ(Standardiser(constant, constant).ordinal(constant).columns(), 0);
}

TEST(Whitening, GivesUnitCovarianceAndDropsConstantAndCollinearDirections) {
  const Matrix<float> rows = from_columns<float>(std::vector<std::vector<float>>{
      {1, 2, 4, 8, 3}, {2, 4, 8, 16, 6}, {7, 7, 7, 7, 7}, {1e6, 0, 3e6, 0, 0}});
  EXPECT_THAT(moments(whitening(rows)(rows)).covariance.values(),
              testing::Pointwise(testing::DoubleNear(1e-5), {1, 0, 0, 1}));
}

Matrix<float> normal_rows(std::size_t rows, std::size_t columns) {
  Random random(1, "wide rows");
  Matrix<float> cells(rows, columns);
  for (float& cell : cells.values()) cell = static_cast<float>(5 + random.normal());
  return cells;
}

TEST(Correlations, OfMoreColumnsThanRowsAreThoseOfTheSameRowsRepeated) {
  const Matrix<float> rows = normal_rows(6, 10);
  Matrix<float> twice = rows;
  twice.append(rows);
  const Spectrum wide = correlations(rows).spectrum;
  const Spectrum tall = correlations(twice).spectrum;
  ASSERT_EQ(wide.values.size(), 5U);
  for (std::size_t j = 0; j < wide.values.size(); ++j) {
    EXPECT_NEAR(wide.values[j], tall.values[j], 1e-9);
    for (std::size_t i = 0; i < rows.columns(); ++i)
      EXPECT_NEAR(std::abs(wide.axes(i, j)), std::abs(tall.axes(i, j)), 1e-9);
  }
}

TEST(Famd, OfMoreAxesThanRowsIsThatOfTheSameRowsRepeated) {
  const Frame frame = take_rows(Trial(100).train, first_indices(12));
  const Points wide = Famd(frame, 3)(frame);
  const Points tall = Famd(take_rows(frame, tabulate(120, [](std::size_t i) { return i % 12; })), 3)(frame);
  ASSERT_EQ(wide.cells.values().size(), tall.cells.values().size());
  for (std::size_t i = 0; i < wide.cells.values().size(); ++i)
    EXPECT_NEAR(std::abs(wide.cells.values()[i]), std::abs(tall.cells.values()[i]), 1e-4);
}

TEST(Sampling, TakesTheSameRowsInAnyOrderAndAFairShareOfTwins) {
  std::vector<double> values =
      tabulate(1000, [](std::size_t i) { return i < 500 ? 0 : static_cast<double>(i); });
  const auto sampled = [&] { return gather(values, sample_by_content(one_column(values), 1, 100)); };
  const std::vector<double> first = sampled();
  Random(1, "order").shuffle(values);
  EXPECT_EQ(sampled(), first);
  EXPECT_NEAR(std::ranges::count(first, 0), 50, 15);  // Three standard errors.
}

TEST(Sorting, OrdersAndCountsAsTheStandardLibraryDoes) {
  Random random(1, "sorting");
  for (const std::size_t size : {0, 1, 2, 7, 1000}) {
    const auto values = tabulate(size, [&](std::size_t) {
      const std::array kinds{random.normal(),
                             std::round(random.normal()),
                             1.7e9 + std::round(9 * random.normal()),
                             -0.0,
                             -HUGE_VAL,
                             HUGE_VAL,
                             1e-310 * random.normal()};
      return kinds[random.below(kinds.size())];
    });
    Indices expected = first_indices(size);
    std::ranges::stable_sort(expected, {}, [&](std::size_t i) { return values[i]; });
    EXPECT_EQ(ascending_order(values), expected);
    const std::vector<double> sorted = ascending(values);
    for (const double value : values) {
      EXPECT_EQ(count_below(sorted, value), std::ranges::lower_bound(sorted, value) - sorted.begin());
      EXPECT_EQ(count_up_to(sorted, value), std::ranges::upper_bound(sorted, value) - sorted.begin());
    }
  }
}

TEST(KernelDensity, IntegratesToOne) {
  const KernelDensity density(from_columns<float>(std::vector<std::vector<float>>{{1, 2, 4, 8}}), 1);
  Matrix<float> grid(600, 1);
  for (std::size_t i = 0; i < grid.rows(); ++i) grid(i, 0) = static_cast<float>(i) / 10 - 30;
  double integral = 0;
  for (const double log_density : density.log_density(grid)) integral += std::exp(log_density) / 10;
  EXPECT_NEAR(integral, 1, 1e-4);
}

TEST(Ranks, EqualCellsOfTwoTablesShareARankAndAFrequency) {
  const auto ranked = rank_together(one_column({3, missing}), one_column({3, 9}));
  EXPECT_THAT(ranked[0].ranks.values(), testing::ElementsAre(0.5, 0.125));
  EXPECT_THAT(ranked[1].ranks.values(), testing::ElementsAre(0.5, 0.875));
  EXPECT_THAT(ranked[1].frequencies.values(), testing::ElementsAre(0.5, 0.25));
}

TEST(Quantiles, InterpolateBetweenTheBasisAndStopAtItsEnds) {
  const Points points = QuantileEncoder(one_column({0, 1000}))(one_column({-5, 0, 500, 2000}), 1);
  EXPECT_THAT(points.cells.values(),
              testing::Pointwise(testing::FloatNear(1e-4), {-0.6745F, -0.6745F, 0.0F, 0.6745F}));
}

}  // namespace
}  // namespace synthwatch
