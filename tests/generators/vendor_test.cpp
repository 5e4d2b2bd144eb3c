#include <gtest/gtest.h>

#include "generators/seeded.hpp"
#include "space/standardiser.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summaries.hpp"
#include "support/public_data.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

/// The vendor's repeated runs at k = 20 and as many of ours, each run in the order of the real rows.
class AvatarVendor : public PublicData {
 protected:
  static constexpr std::size_t k = 20;

  void load(const std::string& name, const std::string& runs_file, const std::string& identifier,
            std::size_t components) {
    const Table table = read_table(folder() / "avatar_vendor" / (name + "_real.csv"));
    Table runs = read_table(folder() / "avatar_vendor" / runs_file);
    runs.columns.pop_back();  // The number of the run.
    const Dataset data = align(std::array<const Table*, 2>{&table, &runs}, 1, {.ignore = {identifier}});
    real = data.tables[0].features;
    vendor = cells_by_row(data.tables[1].features);
    const auto generator = fit_generator(real, {.method = Method::avatar, .k = k, .components = components});
    seeds = generator->seeds(first_indices(real.rows));
    ours = vendor;
    Random random(1, "vendor");
    for (std::size_t row = 0; row < ours.rows(); ++row)
      generator->draw(seeds[row % real.rows], random, ours.row(row));
  }

  struct Copying {
    std::size_t outputs = 0;
    std::size_t foreign_cells = 0;
    double whole_copies = 0;
  };

  /// Over the seeds without a twin. Rows tied with the k-th neighbour equal it, so any of them will do.
  [[nodiscard]] Copying copying(const Matrix<double>& outputs) const {
    Copying found;
    for (std::size_t row = 0; row < outputs.rows(); ++row) {
      const Seed seed = seeds[row % real.rows];
      if (seed.squared_distances[0] == 0) continue;
      std::uint32_t explained = 0;
      bool is_copy = false;
      const double* output = &outputs(row, 0);
      for (const std::uint32_t neighbour : seed.neighbours) {
        const double* cells = &seeds.cells(neighbour, 0);
        std::uint32_t equal = 0;
        for (std::uint32_t j = 0; j < 10; ++j) equal |= cells[j] == output[j] ? 1U << j : 0;
        explained |= equal;
        is_copy = is_copy || equal == 1023;
      }
      ++found.outputs;
      found.foreign_cells += 10 - std::popcount(explained);
      found.whole_copies += is_copy ? 1 : 0;
    }
    found.whole_copies /= static_cast<double>(found.outputs);
    return found;
  }

  [[nodiscard]] Indices complete_numbers() const {
    return indices_where(real.width(), [&](std::size_t column) {
      return !real.field(column).is_discrete() && without_missing(real.columns[column]).size() == real.rows;
    });
  }

  /// One seed's outputs in one column.
  [[nodiscard]] std::vector<double> repeats(const Matrix<double>& outputs, std::size_t seed,
                                            std::size_t column) const {
    return tabulate(outputs.rows() / real.rows,
                    [&](std::size_t run) { return outputs(run * real.rows + seed, column); });
  }

  [[nodiscard]] double variance_per_seed(const Matrix<double>& outputs) const {
    std::vector<double> variances;
    for (const std::size_t column : complete_numbers()) {
      const double spread = standard_deviation(real.columns[column].values);
      for (std::size_t seed = 0; seed < real.rows; ++seed)
        variances.push_back(std::pow(standard_deviation(repeats(outputs, seed, column)) / spread, 2));
    }
    return mean(variances);
  }

  /// Regresses each seed's mean output on its neighbours, nearest first.
  [[nodiscard]] std::vector<double> weight_by_rank(const Matrix<double>& outputs) const {
    Matrix<double> products(k, k);
    std::vector<double> right(k);
    for (const std::size_t column : complete_numbers()) {
      const double centre = mean(real.columns[column].values);
      const double spread = standard_deviation(real.columns[column].values);
      for (std::size_t seed = 0; seed < real.rows; ++seed) {
        double x[k];
        for (std::size_t i = 0; i < k; ++i)
          x[i] = (real(seeds.neighbours.rows(seed, i), column) - centre) / spread;
        const double y = (mean(repeats(outputs, seed, column)) - centre) / spread;
        for (std::size_t i = 0; i < k; ++i) {
          right[i] += x[i] * y;
          double* sums = &products(i, 0);
          for (std::size_t j = 0; j < k; ++j) sums[j] += x[i] * x[j];
        }
      }
    }
    return solve_symmetric(products, right);
  }

  Frame real;
  Seeds seeds;
  Matrix<double> vendor;
  Matrix<double> ours;
};

TEST_F(AvatarVendor, CategoriesAreDrawnFromTheSameNeighbours) {
  load("wbcd", "wbcd_100_runs.csv", "Sample_code_number", 2);
  const Copying theirs = copying(vendor);
  const Copying mine = copying(ours);
  EXPECT_EQ(theirs.outputs, 40'300U);
  EXPECT_EQ(theirs.foreign_cells, 0U);
  EXPECT_EQ(mine.foreign_cells, 0U);
  EXPECT_NEAR(theirs.whole_copies, 0.174, 0.002);
  // The difference of two such shares has a standard error of 0.003.
  EXPECT_NEAR(mine.whole_copies, theirs.whole_copies, 0.01);
}

TEST_F(AvatarVendor, NumbersHaveTheSameWeightsAndSpread) {
  load("aids", "aids_25_runs.csv", "pidnum", 5);
  const std::vector<double> theirs = weight_by_rank(vendor);
  const std::vector<double> mine = weight_by_rank(ours);
  EXPECT_NEAR(theirs[0], 0.074, 0.004);
  for (const std::size_t rank : {0, 9, 19}) EXPECT_NEAR(mine[rank], theirs[rank], 0.005) << rank;
  EXPECT_NEAR(variance_per_seed(ours) / variance_per_seed(vendor), 1, 0.02);
}

}  // namespace
}  // namespace synthwatch
