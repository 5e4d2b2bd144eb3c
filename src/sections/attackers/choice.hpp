#pragma once

#include <span>
#include <string>
#include <vector>

#include "attacks/membership/attacks.hpp"
#include "stats/labels.hpp"

// The best of many attacks, without the luck of having been the best.
namespace synthwatch {

/// The scores of an attacker who chooses among attacks.
struct ChosenAttack {
  /// The attack that most folds took.
  std::string name;
  Scores scores;
};

/// Attacks to choose from. Each fold of the targets takes the one that does best on the other folds.
class AttackMenu {
 public:
  explicit AttackMenu(const Labels& labels);

  /// Those without scores are passed over.
  void add(std::span<const ScoredAttack* const> attacks);

  /// Among all that were added so far, of which there must be one. Of equals, the first.
  [[nodiscard]] ChosenAttack choose() const;

 private:
  struct Entry {
    std::string name;
    std::vector<double> ranks;
    /// For each fold, how well the attack does on the others at few false alarms.
    std::vector<double> merits;
  };

  [[nodiscard]] Entry entry_of(const ScoredAttack& attack) const;

  const Labels& labels_;
  Indices fold_of_;
  std::vector<Entry> entries_;
};

}  // namespace synthwatch
