#include "sections/membership/findings.hpp"

#include <fmt/format.h>

#include "base/wording.hpp"
#include "model/named.hpp"

namespace synthwatch {
namespace {

/// What one attack picks out at one rate of false alarms.
struct Haul {
  std::string attack;
  double fpr;
  Estimate picked;

  [[nodiscard]] Estimate size() const { return beyond_chance(picked, fpr); }
};

Haul haul_of(const MeasuredAttacks& measured, const std::string& attack, std::size_t reach) {
  return {attack, reaches.at(reach).fpr, value_named(measured.picked_out, attack).at(reach)};
}

}  // namespace

Finding membership_finding(const MeasuredAttacks& measured, const std::string& accuser, std::size_t reach,
                           const GroupRisk* group) {
  // The figure that made the finding, and those of its attack and the headline attack that are surely above
  // chance.
  const Haul accusing = haul_of(measured, accuser, reach);
  std::vector<Haul> hauls;
  for (std::size_t any = reaches.size(); any-- > 0;) {
    for (const std::string& attack : {measured.figures.headline, accuser}) {
      if (const Haul haul = haul_of(measured, attack, any); haul.size().low > 0) hauls.push_back(haul);
    }
  }
  hauls.push_back(accusing);
  // The fewest false alarms are quoted, unless more surely reach more members.
  Haul quoted = hauls.front();
  double high = 0;
  for (const Haul& haul : hauls) {
    if (haul.size().low > quoted.size().value) quoted = haul;
    high = std::max(high, haul.size().high);
  }
  const AttackFigures& attack = *find_attack(measured.figures, quoted.attack);
  std::string message = fmt::format(
      "An attacker can tell who was in the training table. The `{}` attack picks out {} of the members while "
      "wrongly naming {} "
      "of non-members; its AUC is {}, where guessing gives 0.5.",
      quoted.attack, percent(quoted.picked), percent(quoted.fpr), decimal(attack.auc));
  if (group != nullptr) {
    message += fmt::format(" The leak is clearest among those with {}, where the AUC is {}.", group->group,
                           decimal(group->auc));
  } else if (quoted.size().low == 0 && attack.auc.low <= 0.5) {
    message += " The evidence lies in its very highest scores, which are members' too often for chance.";
  }
  const Estimate size{quoted.size().value, quoted.size().low, high};
  return {.kind = FindingKind::membership, .message = message, .attacker = attack.attacker, .size = size};
}

double largest_missed_leak(const AttackFigures& attack, const Labels& labels, double variance_factor) {
  // Each side's scores are spread evenly over the same range.
  std::vector<double> at_chance(labels.size());
  for (const bool members : {true, false}) {
    const Indices side = labels.side(members);
    for (std::size_t i = 0; i < side.size(); ++i)
      at_chance[side[i]] = (static_cast<double>(i) + 0.5) / static_cast<double>(side.size());
  }
  return std::max(beyond_chance(tpr_at_one_percent(attack)).high,
                  beyond_chance(Roc(at_chance, labels, variance_factor).tpr_at(headline_fpr)).high);
}

}  // namespace synthwatch
