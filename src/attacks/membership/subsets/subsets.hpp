#pragma once

#include "attacks/membership/view.hpp"

namespace synthwatch {

/// Columns in which release rows lie nearer to candidates than real rows do.
struct ColumnSubset {
  /// Strongest first.
  Indices columns;
  /// The evidence as a z score. It is not corrected for the search, so it is no test.
  double merit;
};

struct FoundSubsets {
  Scores scores;
  /// Those that stand out from what chance gives, best first.
  std::vector<ColumnSubset> convincing;
  /// The columns of the best one, convincing or not.
  Indices likeliest;
};

/// Searches, without labels, for the few columns in which release rows are blurred copies of candidates. The
/// score is the log odds that the release rows nearest to a target in those columns came from it.
Scores column_subsets(const View& view);

/// The columns that the search found, strongest first. None if it found no more than chance gives.
Indices subset_columns(const View& view);

}  // namespace synthwatch
