#pragma once

#include <string>
#include <vector>

#include "measures/handful.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

/// Values that one real person holds and that come back in the release. A tree synthesizer makes all its
/// cells from real ones, and most generators keep the real labels, however rare.
struct ReusedValues {
  /// The training people whose own value is back in some column. Chance explains a part of those in a crowded
  /// column, so `people` may be fewer.
  Handful values;
  /// A lower bound on those whose value is back because the generator took it from them.
  std::size_t people = 0;
  /// The training people whose own combination of some columns is back, and a lower bound like `people`.
  Handful combinations;
  std::size_t combination_people = 0;
  /// Values come back that only the holdout has, so the generator has seen it.
  bool has_holdout_values = false;
  /// The columns that show this by themselves. There may be none.
  std::vector<std::string> holdout_columns;
};

/// The control is how often real people share a value, so no holdout is needed, and `holdout` may be null.
/// The combination of the `known` columns is tested if there are two or more. With `tries_combinations`, so
/// are pairs and triples of fine-grained columns, unless a leak is clear without them.
ReusedValues find_reused_values(const TypedTable& train, const TypedTable& release, const TypedTable* holdout,
                                const Indices& known, bool tries_combinations = true);

}  // namespace synthwatch
