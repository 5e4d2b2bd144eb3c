#pragma once

#include <string>
#include <vector>

#include "synthwatch/estimate.hpp"

namespace synthwatch {

/// How real people get into a release.
enum class Mechanism {
  unknown,          ///< The audit could not tell, or the finding is no leak.
  copies,           ///< Whole real rows.
  near_copies,      ///< Real rows with small changes.
  blends,           ///< Each row lies between a few real ones.
  reused_values,    ///< Exact real values, in new rows.
  few_columns,      ///< A few columns of a real row stay together.
  fine_statistics,  ///< Counts or correlations so fine that one person shows in them.
  history,          ///< The sequence of a person's rows.
  identifiers,      ///< Real names, numbers or free text.
  row_order,        ///< A row's place points to a real row.
  stray_rows,       ///< Real rows in notes, comments or other parts of the file.
};

/// What the attacks still pick out after one change to the columns that carry a leak.
struct Remainder {
  /// The share of the members, beyond chance, at 1% false alarms.
  Estimate size;
  Estimate auc;
};

/// Figures for planning the next release. They come from the quick attacks, on columns that were chosen with
/// the same people, so they clear nothing.
struct WhatIfFigures {
  std::vector<std::string> columns;
  /// The same attacks on the unchanged release.
  Remainder as_it_is;
  Section<Remainder> without;
  /// With each measurement or date cut into this many bands of equal counts, and rare labels merged.
  Section<Remainder> coarsened;
  int bands = 0;
};

}  // namespace synthwatch
