#include <gtest/gtest.h>

#include <bit>

#include "attacks/singling_out/conditions.hpp"
#include "measures/isolation.hpp"
#include "support/trial.hpp"

namespace synthwatch {
namespace {

Indices rows_meeting(const Frame& frame, const Condition& condition) {
  return indices_where(frame.rows, [&](std::size_t row) {
    return std::ranges::all_of(condition, [&](const Clause& clause) {
      const double cell = frame(row, clause.column);
      return is_missing(cell) ? std::isinf(clause.high) : clause.low <= cell && cell <= clause.high;
    });
  });
}

TEST(SinglingOut, EachConditionMatchesOneReleaseRowAndTheIndexAgreesWithAPlainSearch) {
  const Trial trial(150, 600, 1);
  const Indices columns = first_indices(trial.train.width());
  const ConditionWriter writer(trial.fresh, columns);
  const RowFinder finder(trial.holdout, columns);
  for (const std::size_t size : {1, 3, 12}) {
    const std::vector<Condition> conditions = writer.on_columns(size, 0);
    EXPECT_GT(conditions.size(), 50U);
    for (const Condition& condition : conditions) {
      ASSERT_EQ(condition.size(), size);
      ASSERT_EQ(rows_meeting(trial.fresh, condition).size(), 1U);
      ASSERT_EQ(finder.find(condition), rows_meeting(trial.holdout, condition));
    }
  }
}

TEST(SinglingOut, OneColumnGivesItsLoneValuesItsLoneMissingValueAndItsExtremes) {
  const Frame release{5, {{std::make_shared<Field>(), {-3, 2, 2, missing, 7}}}};
  const Frame real{4, {{release.columns[0].field, {-9, 2, missing, 7}}}};
  std::vector<Indices> matches;
  for (const Condition& condition : ConditionWriter(release, {0}).on_columns(1, 0))
    matches.push_back(rows_meeting(real, condition));
  // <= -3, >= 7, = -3, = 7, and the missing value.
  EXPECT_EQ(matches, (std::vector<Indices>{{0}, {3}, {}, {3}, {2}}));
}

TEST(SinglingOut, TheChanceOfExactlyOneIsThatOfAllSamples) {
  constexpr unsigned persons = 7;
  for (unsigned size = 1; size <= persons; ++size) {
    for (unsigned matching = 0; matching <= persons; ++matching) {
      double samples = 0;
      double with_one = 0;
      for (unsigned sample = 0; sample < 1U << persons; ++sample) {
        if (std::popcount(sample) != static_cast<int>(size)) continue;
        ++samples;
        with_one += std::popcount(sample & ((1U << matching) - 1)) == 1 ? 1 : 0;
      }
      EXPECT_NEAR(chance_of_one(matching, persons, size), with_one / samples, 1e-12);
    }
  }
}

TEST(SinglingOut, SeveralRowsOfOnePersonAreOneMatch) {
  const Frame targets{5, {{std::make_shared<Field>(), {1, 1, 2, 2, 3}}}};
  const Labels labels{{1, 1, 1, 0, 0}, {0, 0, 1, 2, 3}};
  const std::vector<Condition> conditions{{{0, 1, 1}}, {{0, 2, 2}}};
  const Isolation isolation = measure_isolation(conditions, RowFinder(targets, Indices{0}), labels);
  EXPECT_EQ(isolation.is_singled_out, (std::vector<double>{1, 1, 0, 0, 0}));
  EXPECT_EQ(isolation.at_equal_size.members.rate, 1);
  EXPECT_EQ(isolation.at_equal_size.non_members.value().rate, 0.5);
}

}  // namespace
}  // namespace synthwatch
