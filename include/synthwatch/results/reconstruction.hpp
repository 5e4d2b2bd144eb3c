#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "synthwatch/estimate.hpp"
#include "synthwatch/knowledge.hpp"

namespace synthwatch {

/// How distinct guesses fare against a table's distinct rows. A hit equals a row at its printed precision.
/// Near hits include the hits.
struct GuessScore {
  /// The rows that a guess hits.
  std::size_t hits = 0;
  /// The share of the guesses that hit, or 0 if there are none.
  double precision = 0;
  /// The share of the rows that are hit.
  double recall = 0;
  std::size_t near_hits = 0;
  double near_precision = 0;
  double near_recall = 0;
};

/// The score against the training table, and what stands beside it.
struct ReconstructionAttack : GuessScore {
  Knowledge attacker = Knowledge::none;
  std::size_t guesses = 0;
  /// The same guesses against the holdout. Only its recalls compare with the training table's: precision
  /// grows with the size of the table.
  std::optional<GuessScore> control;
  /// For ranked guesses: the hits if the ranking is cut where 80% are right, which takes the real table to
  /// know.
  std::optional<std::size_t> hits_at_80_percent;
};

/// Counts only: the guesses themselves never leave the engine.
struct ReconstructionFigures {
  /// `recon_smote` and `recon_segments`.
  Named<ReconstructionAttack> attacks;
  /// The baseline: the release's own rows taken as guesses.
  ReconstructionAttack release_rows;
  /// The distinct training rows, of the oversampled classes if there are any.
  std::size_t real_rows = 0;
  bool is_oversampled = false;
  /// The share of those rows that are near another of them.
  double near_twin_share = 0;
  double rows_per_seed = 1;
  /// The columns along which the release is taken to blend rows.
  std::size_t blended_columns = 0;
  /// The share of the release that was searched. Below 1, recall is understated by about as much.
  double searched_share = 1;
};

}  // namespace synthwatch
