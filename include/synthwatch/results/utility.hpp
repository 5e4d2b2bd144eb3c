#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "synthwatch/estimate.hpp"

namespace synthwatch {

/// One minus the total variation distance from the training table, on binned values. 1 is a perfect match.
struct Agreement {
  double release = 0;
  /// What real rows reach.
  std::optional<double> holdout;
};

/// One model's figures on the holdout.
struct ModelFigures {
  /// In `PredictionFigures::metric`.
  Estimate score;
  /// For two classes.
  std::optional<Estimate> auc;
};

struct PredictionFigures {
  std::string target;
  /// "accuracy" or "r_squared".
  std::string metric;
  std::size_t test_rows = 0;
  ModelFigures trained_on_release;
  ModelFigures trained_on_real;
  /// The metric when the commonest class, or the mean, is always predicted.
  double baseline = 0;
  /// The share of the real model's gain over guessing that the release's model keeps, within [0, 1]. None if
  /// the real model has no clear gain.
  std::optional<double> retained;
};

/// How well boosted trees tell a table's rows from the training table's, as an AUC. 0.5 is not at all.
struct DetectionFigures {
  Estimate release;
  std::optional<Estimate> holdout;
};

/// Something that is true of every training row, and not of every release row.
struct BrokenRule {
  /// Such as "rtime <= dtime".
  std::string rule;
  /// The shares of the rows that break it.
  double release = 0;
  std::optional<double> holdout;
};

struct RuleFigures {
  std::size_t found = 0;
  /// The shares of the rows that break any of them.
  double release = 0;
  std::optional<double> holdout;
  /// The most often broken, worst first.
  std::vector<BrokenRule> broken;
};

/// A bin that at least 40 real persons share.
struct ComparedBin {
  std::string name;
  double real = 0;
  double release = 0;
};

/// For a plot: the share of the rows in each bin of a column.
struct BinnedComparison {
  std::string column;
  /// For a pair, a condition on the other column. The shares are then of each bin's rows that meet it.
  std::string condition;
  std::vector<ComparedBin> bins;
};

struct LinkedUtility {
  /// How many rows a person has in each table.
  std::optional<Agreement> rows_per_person;
  /// `UtilityFigures::pairs` and `structure`, over the pairs of columns that are in different tables.
  std::optional<Agreement> across_tables;
  std::optional<double> structure_across_tables;
};

struct UtilityFigures {
  /// From 0 to 1, as docs/utility.md defines it. In a report without `rules`, it is the mean of
  /// `columns.release`, `pairs.release` and `prediction.retained`.
  double score = 0;
  /// The mean over the columns.
  Agreement columns;
  /// The mean over `pairs_compared` pairs of columns. None for a single column.
  std::optional<Agreement> pairs;
  std::size_t pairs_compared = 0;
  Named<Agreement> by_column;
  Section<PredictionFigures> prediction;
  /// How the columns go together: 0 for columns shuffled independently, 1 for as good as the holdout. None if
  /// no real columns clearly go together.
  std::optional<double> structure;
  /// None for a few rows.
  std::optional<DetectionFigures> detection;
  std::optional<RuleFigures> rules;
  std::optional<LinkedUtility> linked;
  std::vector<BinnedComparison> comparisons;
};

}  // namespace synthwatch
