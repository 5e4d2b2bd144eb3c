#include <gmock/gmock.h>

#include "space/density.hpp"
#include "space/quantiles.hpp"
#include "space/ranks.hpp"
#include "space/standardiser.hpp"
#include "stats/linear_algebra.hpp"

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
