#include <gmock/gmock.h>

#include "base/random.hpp"
#include "base/sequences.hpp"
#include "io/bytes.hpp"
#include "study/release.hpp"
#include "study/tasks.hpp"
#include "synthwatch/demo.hpp"
#include "synthwatch/split.hpp"

namespace synthwatch {
namespace {

Table new_patients(const Table& /*train*/, std::size_t rows, std::uint64_t /*seed*/) {
  return simulate_trial(rows, 99);
}

AssessedRelease release_by(const OutsideGenerator& generator, std::vector<std::string>& failures) {
  return release_all_rows(simulate_trial(200, 1), "mine", {}, {.outside = {{"mine", generator}}}, failures);
}

TEST(Release, IsClearedWithoutAHoldoutAndKnownByItsHash) {
  std::vector<std::string> failures;
  const AssessedRelease release = release_by(new_patients, failures);
  ASSERT_TRUE(release.cleared) << release.summary;
  EXPECT_EQ(release.file.value().rows, 200);
  EXPECT_EQ(release.file.value().sha256, sha256_of(release.csv.at(0).second));
}

TEST(Release, IsStoppedByAFindingALimitOrAFailure) {
  std::vector<std::string> failures;
  const AssessedRelease copy = release_by([](const Table& train, auto, auto) { return train; }, failures);
  const AssessedRelease widened = release_by(
      [](const Table& train, std::size_t rows, std::uint64_t seed) {
        Table table = new_patients(train, rows, seed);
        table.columns.push_back(table.columns.back());
        table.columns.back().name = "unknown";
        return table;
      },
      failures);
  const AssessedRelease failed =
      release_by([](auto, auto, auto) -> Table { throw Error("it broke"); }, failures);
  EXPECT_FALSE(copy.findings.empty());
  EXPECT_EQ(widened.limits.size(), 1);
  EXPECT_THAT(failures, testing::ElementsAre("the release: it broke"));
  for (const AssessedRelease* release : {&copy, &widened, &failed})
    EXPECT_TRUE(!release->cleared && release->csv.empty());
}

AssessedCell checked_cell(const Table& real) {
  const auto shifted = [](const Table& train, auto, auto) {
    Table table = train;
    for (Column& column : table.columns) {
      Random random(1, column.name);
      for (double& value : column.numbers) value = 1000 + random.normal();
    }
    return table;
  };
  return run_cell({"mine", false, 0.5}, real, {.only = {"checks"}}, {{{"mine", shifted}}});
}

TEST(Splits, ThatAreUnfitByChanceAreDrawnAgain) {
  // The table is made to differ between the halves of the first split.
  const Table rows{.columns = {number_column(
                       "row", tabulate(300, [](std::size_t row) { return static_cast<double>(row); }))}};
  Random random(1, "unfit");
  std::vector<double> values = tabulate(300, [&](std::size_t) { return random.normal(); });
  const Split first = split(rows, {.seed = Random(0, "cell split")()});
  for (const double row : first.holdout.columns[0].numbers) values[static_cast<std::size_t>(row)] += 1;
  const AssessedCell cell = checked_cell({.columns = {number_column("x", values)}});
  EXPECT_EQ(cell.unfit_splits, 1);
  EXPECT_TRUE(cell.findings.empty());
}

TEST(Splits, OfATableWhosePersonColumnWasForgottenAreNotDrawnAgain) {
  Random random(1, "visits");
  Table visits;
  for (const char* name : {"patient_id", "birth", "height"}) {
    const auto fixed = tabulate(100, [&](std::size_t) { return std::round(1e5 * random.uniform()); });
    visits.columns.push_back(
        number_column(name, tabulate(400, [&](std::size_t row) { return fixed[row / 4]; })));
  }
  visits.columns.push_back(
      number_column("pulse", tabulate(400, [&](std::size_t) { return random.normal(); })));
  const AssessedCell cell = checked_cell(visits);
  EXPECT_EQ(cell.unfit_splits, 0);
  EXPECT_THAT(cell.findings.at(0).message, testing::HasSubstr("--by"));
}

}  // namespace
}  // namespace synthwatch
