#pragma once

#include <string>
#include <vector>

#include "measures/handful.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

/// Numbers that one real person has and that come back in other units, or under another header.
struct MovedValues {
  /// The training people, and the release's columns.
  Handful values;
  /// How many of them chance does not explain.
  std::size_t people = 0;
  /// The real columns that the numbers come from.
  std::vector<std::string> sources;
};

/// Finds, for each column of numbers in the release, the straight line that best maps it onto real values:
/// any line onto its own column, or a power of ten onto another. The search cannot tell members from the
/// holdout, so by chance the line meets both alike, however many lines were tried.
MovedValues find_moved_values(const TypedTable& train, const TypedTable& release, const TypedTable& holdout);

}  // namespace synthwatch
