#include "kernels/scan.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "base/sequences.hpp"
#include "kernels/jobs.hpp"
#include "kernels/product.hpp"

namespace synthwatch {
namespace {

/// Cells in [0, 1] on a coarse grid, which makes ties and twins, with a weight for each.
Points grid_points(std::size_t rows, std::size_t numbers, std::size_t codes, Random& random) {
  Points points{.cells = {rows, numbers + codes}, .codes = codes, .weights = {rows, numbers + codes}};
  for (float& cell : points.cells.values()) cell = static_cast<float>(random.below(5)) / 4;
  for (float& weight : points.weights.values()) weight = static_cast<float>(1 + random.below(4)) / 4;
  return points;
}

std::vector<double> oracle_values(const Points& queries, std::size_t query, const Points& base,
                                  const ScanRequest& request, std::size_t left_out = SIZE_MAX) {
  const std::size_t width = base.cells.columns();
  return tabulate(base.rows(), [&](std::size_t row) {
    if (!request.own_rows.empty() && request.own_rows[query] == row) return HUGE_VAL;
    double sum = 0;
    for (std::size_t column = 0; column < width; ++column) {
      const double apart = std::abs(double{queries.cells(query, column)} - base.cells(row, column));
      const double weight = queries.weights.rows() == 0 ? queries.mismatch : queries.weights(query, column);
      if (column == left_out) continue;
      if (column >= width - base.codes) {
        sum += apart > 0 ? weight : 0;
      } else if (request.term == PairTerm::squared) {
        sum += apart * apart;
      } else {
        sum += request.term == PairTerm::gower ? std::min(apart, 1.0) : std::log(apart + weight);
      }
    }
    return sum;
  });
}

void expect_neighbours(const Neighbours& found, std::size_t query, const std::vector<double>& values,
                       bool exact) {
  Indices order = first_indices(values.size());
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return values[row]; });
  for (std::size_t i = 0; i < found.count(); ++i) {
    const double slack = 1e-5 * (1 + std::abs(values[order[i]]));  // About 100 roundings of a float.
    EXPECT_NEAR(found.values(query, i), values[order[i]], slack);
    EXPECT_NEAR(values[found.rows(query, i)], values[order[i]], slack);
    if (exact) {
      EXPECT_EQ(found.rows(query, i), order[i]);
    }
  }
}

/// On the grid, all terms but the logarithm are exact in floats, so even the order of ties must agree.
void expect_like_oracle(const Points& queries, const Points& base, const ScanRequest& request, bool exact) {
  const ScanResult result = scan(queries, base, request);
  ASSERT_EQ(result.neighbours.count(), std::min(request.neighbours, base.rows() - !request.own_rows.empty()));
  for (std::size_t query = 0; query < queries.rows(); ++query) {
    const std::vector<double> values = oracle_values(queries, query, base, request);
    expect_neighbours(result.neighbours, query, values, exact);
    for (std::size_t column = 0; column < result.without_column.size(); ++column) {
      expect_neighbours(result.without_column[column], query,
                        oracle_values(queries, query, base, request, column), exact);
    }
    for (std::size_t i = 0; i < request.radii.size(); ++i) {
      EXPECT_EQ(result.counts(query, i),
                std::ranges::count_if(values, [&](double v) { return v < request.radii[i]; }));
    }
  }
}

TEST(Scan, EveryTermAndCollectorMatchesTheOracleAtAwkwardLengths) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(1, "scan");
    for (const auto [rows, numbers, codes] : {std::array<std::size_t, 3>{1, 1, 0},
                                              {15, 0, 3},
                                              {64, 2, 1},
                                              {65, 13, 2},
                                              {513, 3, 0},
                                              {1030, 2, 2}}) {
      const Points queries = grid_points(5, numbers, codes, random);
      const Points base = grid_points(rows, numbers, codes, random);
      ScanRequest request{.neighbours = 7, .radii = {0.25F, 1}};
      expect_like_oracle(queries, base, request, true);
      request.term = PairTerm::gower;
      request.leave_each_column_out = numbers < 10;
      expect_like_oracle(queries, base, request, true);
      expect_like_oracle(queries, base, {.term = PairTerm::log_rank, .neighbours = 3}, false);
    }
  });
}

/// Few enough queries are compared with every row, as the oracle has checked. Many meet the boxes and the
/// sieve.
void expect_like_unpruned(const Points& points, ScanRequest request, Random& random) {
  const Indices own_rows = random.sample(points.rows(), 270);
  request.own_rows = own_rows;
  const ScanResult pruned = scan(points.take(own_rows), points, request);
  for (std::size_t first = 0; first < own_rows.size(); first += 135) {
    request.own_rows = std::span(own_rows).subspan(first, 135);
    const ScanResult full = scan(points.take(request.own_rows), points, request);
    const Indices part = tabulate(135, [&](std::size_t i) { return first + i; });
    EXPECT_TRUE(pruned.neighbours.rows.take(part) == full.neighbours.rows);
    EXPECT_TRUE(pruned.neighbours.values.take(part) == full.neighbours.values);
    EXPECT_TRUE(pruned.counts.take(part) == full.counts);
    for (std::size_t column = 0; column < full.without_column.size(); ++column) {
      EXPECT_TRUE(pruned.without_column[column].rows.take(part) == full.without_column[column].rows);
    }
  }
}

TEST(Scan, PruningChangesNoResult) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(5, "scan");
    // Twins by the dozen; some ties; and no ties, with more levels than the sieve has bins.
    for (const auto [numbers, fine_columns] : {std::array<std::size_t, 2>{1, 0}, {3, 1}, {8, 9}}) {
      Points points = grid_points(4200, numbers, 2, random);
      for (std::size_t row = 0; row < points.rows(); ++row) {
        for (std::size_t column = 0; column < fine_columns; ++column)
          points.cells(row, column) = static_cast<float>(random.below(column < numbers ? 4096 : 40)) / 4096;
      }
      for (const PairTerm term : {PairTerm::squared, PairTerm::gower, PairTerm::log_rank}) {
        expect_like_unpruned(points, {.term = term, .neighbours = 6}, random);
        expect_like_unpruned(points, {.term = term, .radii = {0.3F}}, random);
      }
      expect_like_unpruned(points, {.term = PairTerm::gower, .neighbours = 3, .leave_each_column_out = true},
                           random);
    }
  });
}

Points normal_points(std::size_t rows, std::size_t columns, Random& random) {
  Points points{.cells = {rows, columns}};
  for (float& cell : points.cells.values()) cell = static_cast<float>(1000 + random.normal());
  return points;
}

TEST(Scan, ACopyIsAtZeroAmongOutliers) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(2, "scan");
    Points base = normal_points(3300, 5, random);
    for (std::size_t row = 0; row < base.rows(); row += 7)
      base.cells(row, row % 5) = row % 2 == 0 ? largest_cell : static_cast<float>(row) * -1e6F;
    const Neighbours found = nearest(base, base, 2);
    for (std::size_t row = 0; row < base.rows(); ++row) ASSERT_EQ(found.values(row, 0), 0);
    expect_like_unpruned(base, {.neighbours = 4}, random);
  });
}

TEST(Scan, ALimitedSearchFindsEveryCopyAndMostNeighboursWhoeverElseAsks) {
  Random random(6, "scan");
  const Points base = normal_points(12'000, 8, random);
  const Indices rows = random.sample(base.rows(), 300);
  const ScanRequest request{.neighbours = 5, .most_rows = 4096};
  const Neighbours found = scan(base.take(rows), base, request).neighbours;
  const Neighbours exact = nearest(base.take(rows), base, 5);
  double hits = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(found.rows(i, 0), rows[i]);
    for (const std::uint32_t row : found.rows.row(i)) hits += contains(exact.rows.row(i), row) ? 1 : 0;
  }
  // A third of the rows, taken blindly, would hold a third of the neighbours.
  EXPECT_GT(hits / (5.0 * rows.size()), 0.8);
  EXPECT_FALSE(found.rows == exact.rows);
  const Indices few{3, 77, 150};
  EXPECT_TRUE(scan(base.take(gather(rows, few)), base, request).neighbours.rows == found.rows.take(few));
}

TEST(Scan, ALimitedSearchFillsItsListsWhenAllBoxesAreEquallyNear) {
  const Points twins{.cells = {9000, 2}};
  const Indices own_rows = first_indices(70);
  const Neighbours found =
      scan(twins.take(own_rows), twins, {.neighbours = 40, .own_rows = own_rows, .most_rows = 1}).neighbours;
  EXPECT_TRUE(found.values == Matrix<float>(70, 40));
  for (const std::size_t row : own_rows) EXPECT_FALSE(contains(found.rows.row(row), row));
}

TEST(Scan, ARowSkipsItselfButNotItsTwin) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(3, "scan");
    Points points = grid_points(131, 1, 1, random);
    points.weights = {};
    points.mismatch = 2;
    const Indices own_rows = first_indices(points.rows());
    expect_like_oracle(points, points, {.neighbours = 4, .own_rows = own_rows}, true);
    EXPECT_EQ(nearest_others(points.take(Indices{0, 1}), 5).count(), 1);
  });
}

TEST(Product, MatchesTheOracleAtAwkwardSizes) {
  on_each_instruction_set([](const char* name) {
    SCOPED_TRACE(name);
    Random random(4, "product");
    for (const auto [rows, inner, columns] :
         {std::array<std::size_t, 3>{1, 1, 1}, {9, 300, 17}, {70, 5, 33}}) {
      const Matrix<float> left = grid_points(rows, inner, 0, random).cells;
      const Matrix<float> right = grid_points(inner, columns, 0, random).cells;
      Matrix<float> expected(rows, columns);
      for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < columns; ++j) {
          for (std::size_t k = 0; k < inner; ++k) expected(i, j) += left(i, k) * right(k, j);
        }
      }
      EXPECT_TRUE(multiply(left, right) == expected);
    }
  });
}

}  // namespace
}  // namespace synthwatch
