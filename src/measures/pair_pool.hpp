#pragma once

#include <span>
#include <vector>

#include "measures/close_pairs.hpp"
#include "measures/handful.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// Whose pairs with a release row are under suspicion.
enum class Suspects {
  members,  ///< The holdout's are then controls.
  holdout,  ///< The members' are then left out.
  anyone,
};

/// Close pairs that may be leaks, and those that cannot be. Both descend by lead, and have no person twice.
struct Lineup {
  std::vector<ClosePair> suspects;
  std::vector<ClosePair> controls;
  /// How many suspects chance gives for each control.
  double odds = 1;
};

/// The rows between which close pairs are sought, and whose they are.
struct PairPool {
  /// The training rows, then the holdout's.
  const Frame& real;
  const Frame& release;
  std::size_t train_rows = 0;
  /// Each row's person, numbered from 0 in order of first appearance.
  std::span<const std::size_t> persons;
  std::span<const std::size_t> release_persons;

  [[nodiscard]] double member_share() const {
    return static_cast<double>(train_rows) / static_cast<double>(real.rows);
  }

  /// Pairs of real rows are always controls.
  [[nodiscard]] Lineup line_up(std::span<const ClosePair> pairs, Suspects suspects) const;

  /// The columns in which the two rows differ, ascending.
  [[nodiscard]] Indices unequal_columns(const ClosePair& pair) const;

  /// The people of these suspects, with the columns in which few other real rows are as near to them.
  [[nodiscard]] Handful handful_of(std::span<const ClosePair> suspects, Proof proof) const;
};

std::vector<double> leads_of(std::span<const ClosePair> pairs);

}  // namespace synthwatch
