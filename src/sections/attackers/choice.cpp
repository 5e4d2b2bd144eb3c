#include "sections/attackers/choice.hpp"

#include <algorithm>
#include <array>

#include "base/parallel.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Each choice then rests on four fifths of the targets.
constexpr std::size_t choosing_folds = 5;
/// An attack's merit is the area under its ROC curve up to this rate of false alarms. That is near the 1% at
/// which it is measured, and steadier than one point of the curve.
constexpr double judged_fpr = 0.03;

}  // namespace

AttackMenu::AttackMenu(const Labels& labels)
    : labels_(labels), fold_of_(deal_folds(labels, choosing_folds)) {}

AttackMenu::Entry AttackMenu::entry_of(const ScoredAttack& attack) const {
  // For each fold, the non-members of the other folds: all, and those not yet passed on the way up.
  std::array<double, choosing_folds> others{};
  const auto count_in = [&](std::size_t target, std::span<double> counts, double amount) {
    for (std::size_t fold = 0; fold < choosing_folds; ++fold)
      counts[fold] += fold == fold_of_[target] ? 0 : amount;
  };
  for (const std::size_t target : labels_.side(false)) count_in(target, others, 1);
  std::array<double, choosing_folds> alarms = others;

  Entry entry{attack.name, std::vector<double>(labels_.size()), std::vector<double>(choosing_folds)};
  for_each_tie(attack.scores, [&](std::span<const std::size_t> tied, double rank) {
    for (const std::size_t target : tied) {
      entry.ranks[target] = rank;
      if (labels_.is_member[target] == 0) continue;
      for (std::size_t fold = 0; fold < choosing_folds; ++fold) {
        if (fold != fold_of_[target])
          entry.merits[fold] += std::max(0.0, judged_fpr * others.at(fold) - alarms.at(fold));
      }
    }
    for (const std::size_t target : tied) {
      if (labels_.is_member[target] == 0) count_in(target, alarms, -1);
    }
  });
  return entry;
}

void AttackMenu::add(std::span<const ScoredAttack* const> attacks) {
  const Indices ran =
      indices_where(attacks.size(), [&](std::size_t i) { return !attacks[i]->scores.empty(); });
  const std::size_t first = entries_.size();
  entries_.resize(first + ran.size());
  parallel_for(ran.size(), [&](std::size_t i) { entries_[first + i] = entry_of(*attacks[ran[i]]); });
}

ChosenAttack AttackMenu::choose() const {
  const auto chosen = tabulate(choosing_folds, [&](std::size_t fold) {
    return &*std::ranges::max_element(entries_, {}, [&](const Entry& entry) { return entry.merits[fold]; });
  });
  const Entry* commonest =
      std::ranges::max(chosen, {}, [&](const Entry* entry) { return std::ranges::count(chosen, entry); });
  return {commonest->name, tabulate(labels_.size(), [&](std::size_t target) {
            return chosen[fold_of_[target]]->ranks[target];
          })};
}

}  // namespace synthwatch
