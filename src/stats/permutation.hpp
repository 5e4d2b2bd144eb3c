#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stats/labels.hpp"

namespace synthwatch {

/// A finite value for each target that is higher for members if the release leaks.
struct Outcome {
  /// What a report calls it, if it does.
  std::string name;
  std::vector<double> values;
  /// Whether one fold's values depend on who is a member in another. Each pair of targets then counts twice,
  /// which can double the variance of the statistic. Leave it false only if the values were computed without
  /// the labels, from the pooled targets.
  bool cross_fitted = false;
};

/// The factor by which cross-fitting can raise a variance.
inline constexpr double cross_fitting_variance = 2;

/// The members' excess in standard errors under permutation of the persons. 0 if the values do not vary.
double outcome_z(const Outcome& outcome, const Labels& labels);

struct FamilyTest {
  /// The outcome with the largest z.
  std::size_t winner = 0;
  /// The largest z among the outcomes that are not cross-fitted, if there is one, else the winner.
  std::size_t plain_winner = 0;
  double z = 0;
  /// Allows for every outcome of every family.
  double p_value = 1;
};

/// Tests "members are like non-members" on families of outcomes at once. Each family's largest z gets a
/// permutation p-value, and the smallest of those is judged on the same permutations (Westfall and Young), so
/// a family of many outcomes does not drown a family of few.
std::vector<FamilyTest> test_families(std::span<const std::span<const Outcome>> families,
                                      const Labels& labels, std::uint64_t seed);

}  // namespace synthwatch
