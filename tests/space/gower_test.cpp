#include "space/gower.hpp"

#include <gtest/gtest.h>

#include "support/trial.hpp"

namespace synthwatch {
namespace {

TEST(Gower, TermsAreSharesOfTheRangeOfBothFramesAndAMissingValueMatchesOnlyAMissingValue) {
  const auto field = std::make_shared<Field>();
  const Gower gower(Frame{2, {{field, {-10, missing}}}}, Frame{1, {{field, {30}}}});
  EXPECT_DOUBLE_EQ(gower.term(0, -10, 0), 0.25);
  EXPECT_EQ(gower.term(0, missing, missing), 0);
  EXPECT_EQ(gower.term(0, missing, -10), 1);
}

TEST(Gower, NeighboursAreThoseOfThePlainSum) {
  const Trial trial(120);
  const Gower gower(trial.train, trial.fresh);
  const Indices columns = first_indices(trial.train.width());
  const Neighbours found = gower.nearest_on(trial.train, trial.fresh, columns, 3);
  for (std::size_t row = 0; row < trial.train.rows; ++row) {
    auto sums = tabulate(trial.fresh.rows, [&](std::size_t other) {
      double sum = 0;
      for (const std::size_t column : columns)
        sum += gower.term(column, trial.train(row, column), trial.fresh(other, column));
      return sum;
    });
    EXPECT_NEAR(found.values(row, 0), sums[found.rows(row, 0)], 1e-4);
    std::ranges::sort(sums);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(found.values(row, i), sums[i], 1e-4);
  }
}

TEST(Gower, AColumnThatIsLeftOutDoesNotEvenBreakTies) {
  const Trial trial(600);
  const Gower gower(trial.train, trial.fresh);
  const Indices columns{0, 3, 4, 11};  // Sex, age, height and severity: many ties.
  const std::vector<Neighbours> lists = gower.nearest_without(trial.train, trial.fresh, columns, columns, 5);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Indices others = columns;
    std::erase(others, columns[i]);
    EXPECT_TRUE(lists[i].rows == gower.nearest_on(trial.train, trial.fresh, others, 5).rows) << i;
  }
}

}  // namespace
}  // namespace synthwatch
