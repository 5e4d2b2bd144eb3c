#include <gtest/gtest.h>

#include <array>
#include <cmath>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "kernels/gaussian_sums.hpp"
#include "kernels/jobs.hpp"
#include "kernels/shares.hpp"

namespace synthwatch {
namespace {

double log_of_sum(const std::vector<double>& logs) {
  const double largest = std::ranges::max(logs);
  double sum = 0;
  for (const double log : logs) sum += std::exp(log - largest);
  return largest + std::log(sum);
}

/// Numbers far from the origin, and codes of three levels.
Points cloud_of(std::size_t rows, std::size_t numbers, std::size_t codes, Random& random) {
  Points points{.cells = {rows, numbers + codes}, .codes = codes, .mismatch = 6};
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < numbers + codes; ++i)
      points.cells(row, i) =
          i < numbers ? static_cast<float>(1000 + 3 * random.normal()) : static_cast<float>(random.below(3));
  }
  return points;
}

void expect_sums_like_oracle(const Points& queries, const Points& centres, const Squeeze& squeeze = {}) {
  const std::vector<double> found = GaussianSums(centres).log_sums(queries, squeeze);
  const std::size_t numbers = centres.cells.columns() - centres.codes;
  for (std::size_t query = 0; query < queries.rows(); ++query) {
    const std::span<const float> x = queries.cells.row(query);
    const double expected = log_of_sum(tabulate(centres.rows(), [&](std::size_t row) {
      double square = squeeze.square(x.first(numbers), centres.cells.row(row));
      for (std::size_t i = numbers; i < x.size(); ++i)
        square += x[i] == centres.cells(row, i) ? 0 : queries.mismatch;
      return -square / 2;
    }));
    EXPECT_NEAR(found[query], expected, 2e-4 * (1 + std::abs(expected)));
  }
}

TEST(GaussianSums, MatchTheOracleAtAwkwardSizesWithAndWithoutASqueeze) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(1, "sums");
    for (const auto [rows, numbers, codes] : {std::array<std::size_t, 3>{1, 1, 0},
                                              {15, 0, 3},
                                              {64, 2, 1},
                                              {65, 200, 2},
                                              {700, 9, 0},
                                              {3, 0, 0}}) {
      const Points queries = cloud_of(5, numbers, codes, random);
      const Points centres = cloud_of(rows, numbers, codes, random);
      expect_sums_like_oracle(queries, centres);
      expect_sums_like_oracle(queries, centres, {1.1, std::vector(numbers, 1 / std::sqrt(numbers + 1.0))});
    }
  });
}

TEST(GaussianSums, AreRightForOutliersWithAndWithoutACopy) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(2, "sums");
    Points centres = cloud_of(300, 5, 1, random);
    const std::array outliers{largest_cell, -largest_cell, 1e7F, 3e4F, 1500.0F, 1100.0F, 1030.0F};
    for (std::size_t i = 0; i < outliers.size(); ++i) centres.cells(i, i % 5) = outliers[i];
    Points queries = centres.take(first_indices(10));
    expect_sums_like_oracle(queries, centres);
    for (std::size_t i = 0; i < outliers.size(); ++i) queries.cells(i, i % 5) = outliers[i] / 2;
    expect_sums_like_oracle(queries, centres);
  });
}

TEST(GaussianSums, AreEqualForEqualQueries) {
  Random random(3, "sums");
  const Points queries = cloud_of(7, 4, 0, random).take(tabulate(150, [](std::size_t i) { return i % 7; }));
  const std::vector<double> sums = GaussianSums(cloud_of(500, 4, 0, random)).log_sums(queries);
  for (std::size_t i = 0; i < sums.size(); ++i) EXPECT_EQ(sums[i], sums[i % 7]);
}

/// Every other column has values that few rows share.
Matrix<float> shared_cells(std::size_t rows, std::size_t columns, Random& random) {
  Matrix<float> cells(rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t i = 0; i < columns; ++i)
      cells(row, i) = static_cast<float>(random.below(i % 2 == 0 ? 3 : 150));
  }
  return cells;
}

Matrix<float> weights_of_cells(Matrix<float> cells) {
  for (float& cell : cells.values()) cell = std::log(2 + cell);
  return cells;
}

TEST(Shares, MatchTheOracleEvenWhereACopyOutweighsSixteenBits) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(4, "shares");
    for (const auto [rows, columns] :
         {std::array<std::size_t, 2>{1, 1}, {5, 0}, {33, 2}, {257, 7}, {70, 200}}) {
      const Matrix<float> takers = shared_cells(rows, columns, random);
      const Matrix<float> weights = weights_of_cells(takers);
      Matrix<float> givers = shared_cells(8, columns, random);
      givers.append(takers.take(Indices{rows - 1}));
      std::vector<double> expected(rows);
      for (std::size_t giver = 0; giver < givers.rows(); ++giver) {
        std::vector<double> logs(rows);
        for (std::size_t row = 0; row < rows; ++row) {
          for (std::size_t i = 0; i < columns; ++i)
            logs[row] += takers(row, i) == givers(giver, i) ? weights(row, i) : 0;
        }
        const double total = log_of_sum(logs);
        for (std::size_t row = 0; row < rows; ++row) expected[row] += std::exp(logs[row] - total);
      }
      const std::vector<double> found = shares_received(takers, weights, givers);
      for (std::size_t row = 0; row < rows; ++row) EXPECT_NEAR(std::log(found[row] / expected[row]), 0, 0.15);
    }
  });
}

TEST(Shares, AreEqualForTwinsAndAtAnyThreadCount) {
  Random random(5, "shares");
  const Matrix<float> takers =
      shared_cells(101, 6, random).take(tabulate(300, [](std::size_t i) { return i % 101; }));
  const Matrix<float> givers = shared_cells(1000, 6, random);
  const auto on_threads = [&](std::size_t threads) {
    Control control;
    control.threads = threads;
    const RunScope scope(control);
    return shares_received(takers, weights_of_cells(takers), givers);
  };
  const std::vector<double> shares = on_threads(1);
  EXPECT_EQ(shares, on_threads(3));
  for (std::size_t i = 0; i < shares.size(); ++i) EXPECT_EQ(shares[i], shares[i % 101]);
}

}  // namespace
}  // namespace synthwatch
