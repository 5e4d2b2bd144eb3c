#include <gtest/gtest.h>

#include <cmath>

#include "generators/aim/fit.hpp"

namespace synthwatch {
namespace {

/// The slow oracle: the chance of every possible row.
class WholeTable {
 public:
  explicit WholeTable(const Indices& sizes)
      : rows_{sizes, std::vector<std::vector<std::uint8_t>>(sizes.size())} {
    chances_.assign(static_cast<std::size_t>(cells_of(first_indices(sizes.size()), sizes)), 1);
    for (std::size_t row = 0; row < chances_.size(); ++row) {
      for (std::size_t column = 0, rest = row; column < sizes.size(); rest /= sizes[column++])
        rows_.columns[column].push_back(static_cast<std::uint8_t>(rest % sizes[column]));
    }
  }

  void reweight(const Indices& columns, const std::vector<double>& factor) {
    const std::vector<std::uint32_t> cells = cells_of_rows(rows_, columns);
    for (std::size_t row = 0; row < cells.size(); ++row) chances_[row] *= factor[cells[row]];
  }

  [[nodiscard]] std::vector<double> marginal(const Indices& columns) const {
    const double sum = std::accumulate(chances_.begin(), chances_.end(), 0.0);
    const std::vector<std::uint32_t> cells = cells_of_rows(rows_, columns);
    std::vector<double> chances(static_cast<std::size_t>(cells_of(columns, rows_.sizes)));
    for (std::size_t row = 0; row < cells.size(); ++row) chances[cells[row]] += chances_[row] / sum;
    return chances;
  }

 private:
  BinnedTable rows_;
  std::vector<double> chances_;
};

std::vector<double> random_factor(const Indices& columns, const Indices& sizes, Random& random) {
  return tabulate(static_cast<std::size_t>(cells_of(columns, sizes)),
                  [&](std::size_t) { return std::exp(random.normal()); });
}

double largest_gap(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::max(tabulate(a.size(), [&](std::size_t i) { return std::abs(a[i] - b.at(i)); }));
}

TEST(GraphicalModel, HasTheMarginalsOfTheWholeTableOnRandomGraphsAndSamplesFromThem) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed, "graphs");
    const Indices sizes = tabulate(7, [&](std::size_t) { return 1 + random.below(3); });
    GraphicalModel model(sizes);
    WholeTable whole(sizes);
    std::vector<Indices> sets;
    for (int round = 0; round < 7; ++round) {
      const Indices& columns = sets.emplace_back(random.sample(sizes.size(), 2 + random.below(4) / 3));
      const std::vector<double> factor = random_factor(columns, sizes, random);
      model.connect(columns);
      model.reweight(std::array{model.place(columns)}, {factor});
      whole.reweight(columns, factor);
      for (const Indices& set : sets)
        ASSERT_LT(largest_gap(model.marginal(model.place(set)), whole.marginal(set)), 1e-9) << seed;
    }
    const Indices any = random.sample(sizes.size(), 3);
    const std::vector<std::uint32_t> counts = count_rows(model.sample(10'000, random), any);
    // Four standard errors of independent rows are at most 0.02.
    EXPECT_LT(largest_gap(tabulate(counts.size(), [&](std::size_t i) { return counts[i] / 1e4; }),
                          whole.marginal(any)),
              0.02);
  }
}

TEST(GraphicalModel, GrowsByNoMoreThanACycleNeeds) {
  GraphicalModel model(Indices(5, 10));
  for (std::size_t column = 0; column < 4; ++column) model.connect({column, column + 1});
  EXPECT_EQ(model.cells_with({1, 2}), 4 * 100);
  EXPECT_EQ(model.cells_with({0, 4}), 3 * 1000);
}

TEST(FitModel, RecoversACycleFromItsMarginals) {
  const Indices sizes{3, 4, 2, 3};
  const std::vector<Indices> cycle{{0, 1}, {1, 2}, {2, 3}, {0, 3}};
  Random random(1, "cycle");
  WholeTable whole(sizes);
  for (const Indices& pair : cycle) whole.reweight(pair, random_factor(pair, sizes, random));
  GraphicalModel model(sizes);
  std::vector<Measurement> measurements;
  for (const Indices& pair : cycle) {
    model.connect(pair);
    measurements.push_back({pair, whole.marginal(pair), 1});
    for (double& count : measurements.back().counts) count *= 1e5;
  }
  fit_model(model, measurements, 1e5, 1000);
  model.connect({0, 1, 2, 3});
  EXPECT_LT(largest_gap(model.marginal(model.place({0, 1, 2, 3})), whole.marginal({0, 1, 2, 3})), 1e-4);
}

TEST(FitModel, WeighsMeasurementsThatDisagreeByTheirPrecision) {
  std::vector<Measurement> apart{{{0}, {300, 700}, 1}, {{0}, {800, 200}, 2}};
  std::vector<Measurement> merged;
  for (const Measurement& measurement : apart) add_measurement(merged, measurement);
  ASSERT_EQ(merged.size(), 1U);
  EXPECT_DOUBLE_EQ(merged[0].noise, std::sqrt(0.8));
  for (const auto& measurements : {apart, merged}) {
    GraphicalModel model({2});
    fit_model(model, measurements, 1000, 200);
    EXPECT_NEAR(model.marginal(model.place({0}))[0], 0.4, 1e-3);
  }
}

}  // namespace
}  // namespace synthwatch
