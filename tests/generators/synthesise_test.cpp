#include "generators/synthesise.hpp"

#include <gtest/gtest.h>

#include "base/parallel.hpp"
#include "generators/seeded.hpp"
#include "space/famd.hpp"
#include "support/trial.hpp"

namespace synthwatch {
namespace {

class EachGenerator : public testing::TestWithParam<Method> {
 protected:
  Frame real = Trial(300, 2, 1).train;
  GeneratorOptions options{.method = GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Methods, EachGenerator,
                         testing::Values(Method::smote, Method::simulant, Method::avatar));

TEST_P(EachGenerator, MakesOneShuffledOutputForEachSeed) {
  Indices seeds = synthesise_linked(real, options, 1).seeds;
  EXPECT_FALSE(std::ranges::is_sorted(seeds));
  std::ranges::sort(seeds);
  EXPECT_EQ(seeds, first_indices(real.rows));
}

TEST_P(EachGenerator, KeepsRangesPrecisionAndMissingValues) {
  const Frame release = synthesise(real, options, 1);
  for (std::size_t column = 0; column < real.width(); ++column) {
    std::vector<double> known = real.columns[column].values;
    std::vector<double> made = release.columns[column].values;
    EXPECT_EQ(std::erase_if(known, is_missing) > 0, std::erase_if(made, is_missing) > 0);
    EXPECT_GE(std::ranges::min(made), std::ranges::min(known));
    EXPECT_LE(std::ranges::max(made), std::ranges::max(known));
    const double steps = std::pow(10, real.field(column).decimals.value_or(0));
    for (const double value : made) ASSERT_EQ(value, std::round(value * steps) / steps);
  }
}

TEST_P(EachGenerator, DependsOnTheSeedAndNotOnTheThreads) {
  const auto hashes = [&](std::uint64_t seed, std::size_t threads) {
    const Control control{.threads = threads};
    const RunScope scope(control);
    return row_hashes(synthesise_linked(real, options, seed, 2500).rows);
  };
  EXPECT_EQ(hashes(1, 1), hashes(1, 3));
  EXPECT_NE(hashes(1, 1), hashes(2, 1));
}

TEST_P(EachGenerator, StaysWithinClasses) {
  options.within = "site";
  const std::size_t site = find_column(real, "site", "");
  const LinkedRelease release = synthesise_linked(real, options, 1);
  EXPECT_EQ(release.rows.columns[site].values, gather(real.columns[site].values, release.seeds));
}

TEST(Simulant, DeletesCopiesAndCanDropOutliers) {
  const Frame real = Trial(300, 2, 1).train;
  EXPECT_EQ(synthesise(real, {.method = Method::simulant, .k = 1, .noise = 0}, 1).rows, 0U);
  // The two rows of a mutually nearest pair tie, and may lie on the percentile.
  EXPECT_NEAR(synthesise(real, {.method = Method::simulant, .drop_outliers = true}, 1).rows, 285, 1);
}

TEST(Famd, WithAllComponentsKeepsTheDistancesOfTheFormula) {
  const std::vector<std::string> labels{"a", "a", "a", "b"};
  const Table table{.columns = {number_column("x", {-1, 1, -1, 1}), text_column("y", labels)}};
  const Frame frame = align(std::array{&table}, 1, {.numeric = {"x"}}).tables[0].features;
  const Neighbours found = nearest_others(Famd(frame, 10)(frame), 3);
  EXPECT_EQ(found.values(0, 0), 0);
  EXPECT_NEAR(found.values(0, 1), 4, 1e-5);
  EXPECT_NEAR(found.values(0, 2), 4 + 1 / 0.75 + 1 / 0.25, 1e-5);
}

TEST(Famd, PoolsTheLevelsOfAVeryRichColumn) {
  const auto field = std::make_shared<const Field>(Field{.kind = FieldKind::category});
  Frame frame{.rows = 10'000};
  frame.columns.assign(
      4, {field, tabulate(frame.rows, [](std::size_t row) { return static_cast<double>(row); })});
  EXPECT_EQ(Famd(frame, 10'000).components(), Famd::most_levels / 4);
}

}  // namespace
}  // namespace synthwatch
