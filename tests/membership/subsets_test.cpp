#include "attacks/membership/subsets/subsets.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "membership/simulated.hpp"

namespace synthwatch {
namespace {

using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

/// The first `rows` release rows take these columns from the members in turn, starting with member `first`.
void copy_columns(Samples& samples, const Indices& columns, double noise, std::size_t rows,
                  std::size_t first = 0) {
  Random random(2, "noise");
  for (const std::size_t column : columns) {
    for (std::size_t row = 0; row < rows; ++row) {
      samples.release(row, column) =
          samples.train((first + row) % samples.train.rows, column) + noise * random.normal();
    }
  }
}

void expect_subset(const Samples& samples, const Indices& columns, double least_found) {
  const auto view = samples.view();
  EXPECT_THAT(subset_columns(*view), UnorderedElementsAreArray(columns));
  EXPECT_GT(samples.found(column_subsets(*view)), least_found);
}

TEST(ColumnSubsets, NameNoColumnOfAnIndependentSample) {
  for (const Samples& samples : {Samples::normal(200, 70), Samples::categories(200, 20, 4)})
    EXPECT_THAT(subset_columns(*samples.view()), IsEmpty());
}

TEST(ColumnSubsets, FindBlurredNumbersFarApartInAWideTable) {
  Samples samples = Samples::normal(150, 140);
  copy_columns(samples, {3, 70, 139}, 0.02, 150);
  expect_subset(samples, {3, 70, 139}, 0.9);
}

TEST(ColumnSubsets, FindAFifthOfTheMembers) {
  Samples samples = Samples::normal(500, 12);
  copy_columns(samples, {1, 5, 8}, 0.01, 100);
  expect_subset(samples, {1, 5, 8}, 0.18);
}

TEST(ColumnSubsets, FindCoarseCategoriesOfWhichNoPairIsRare) {
  Samples samples = Samples::categories(300, 30, 6);
  copy_columns(samples, {2, 9, 11, 17, 20, 28}, 0, 300);
  expect_subset(samples, {2, 9, 11, 17, 20, 28}, 0.8);
}

TEST(ColumnSubsets, FindOneColumnOfPreciseValues) {
  Samples samples = Samples::normal(300, 6);
  copy_columns(samples, {4}, 1e-6, 300);
  expect_subset(samples, {4}, 0.8);
}

TEST(ColumnSubsets, FindTwoGroupsOfColumnsThatComeFromDifferentPeople) {
  Samples samples = Samples::normal(200, 10);
  copy_columns(samples, {0, 1, 2}, 0.01, 200);
  copy_columns(samples, {6, 8, 9}, 0.01, 200, 77);
  expect_subset(samples, {0, 1, 2, 6, 8, 9}, 0.9);
}

TEST(ColumnSubsets, FindTheTimesBetweenShiftedDates) {
  Samples samples(200, 4, {.notation = Notation::date}, [](Random& random, std::span<double> dates) {
    double day = 20'000;
    for (double& date : dates) date = day += static_cast<double>(random.below(200));
  });
  Random random(3, "shifts");
  for (std::size_t row = 0; row < 200; ++row) {
    const auto shift = static_cast<double>(random.below(2000)) - 1000;
    for (std::size_t column = 0; column < 4; ++column)
      samples.release(row, column) = samples.train(row, column) + shift;
  }
  expect_subset(samples, {0, 1, 2, 3}, 0.9);
}

TEST(ColumnSubsets, SurviveMissingValues) {
  Samples samples = Samples::normal(300, 10);
  Random random(4, "blanks");
  for (Frame* frame : {&samples.train, &samples.holdout, &samples.release}) {
    for (Series& series : frame->columns) {
      for (double& cell : series.values) cell = random.uniform() < 0.2 ? missing : cell;
    }
  }
  copy_columns(samples, {0, 4, 5, 9}, 0.01, 300);
  expect_subset(samples, {0, 4, 5, 9}, 0.8);
}

TEST(ColumnSubsets, WorkOnReleasesOfOtherSizes) {
  Samples larger = Samples::normal(1000, 8);
  larger.train = take_rows(larger.train, first_indices(200));
  larger.holdout = take_rows(larger.holdout, first_indices(200));
  copy_columns(larger, {1, 2, 7}, 0.01, 1000);
  expect_subset(larger, {1, 2, 7}, 0.9);

  Samples smaller = Samples::normal(400, 8);
  smaller.release = take_rows(smaller.release, first_indices(100));
  copy_columns(smaller, {1, 2, 7}, 0.01, 100);
  expect_subset(smaller, {1, 2, 7}, 0.22);
}

}  // namespace
}  // namespace synthwatch
