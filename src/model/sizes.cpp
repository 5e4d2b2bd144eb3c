#include "model/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/named.hpp"

namespace synthwatch {

const AttackFigures* find_attack(const MembershipFigures& figures, const std::string& name) {
  const Section<AttackFigures>* attack = find_named(figures.attacks, name);
  return attack != nullptr && attack->figures ? &*attack->figures : nullptr;
}

Estimate tpr_at(const AttackFigures& attack, double fpr) {
  return value_named(attack.tpr_at_fpr, fmt::format("{}", fpr));
}

Estimate tpr_at_one_percent(const AttackFigures& attack) {
  return tpr_at(attack, headline_fpr);
}

Estimate beyond_chance(const Estimate& tpr, double fpr) {
  const auto excess = [&](double rate) { return std::max(0.0, rate - fpr); };
  return {excess(tpr.value), excess(tpr.low), excess(tpr.high)};
}

bool is_tolerated(const std::optional<Estimate>& size, double tolerate) {
  return tolerate > 0 && size && size->high <= tolerate;
}

void sort_by_size(std::vector<Finding>& leaks) {
  std::ranges::stable_sort(leaks, std::greater(),
                           [](const Finding& leak) { return leak.size ? leak.size->value : -1; });
}

bool has_kind(std::span<const Finding> findings, FindingKind kind) {
  return std::ranges::count(findings, kind, &Finding::kind) > 0;
}

std::vector<Finding> leaks_of(const AuditResult& result) {
  std::vector<Finding> leaks = result.findings;
  leaks.insert(leaks.end(), result.tolerated.begin(), result.tolerated.end());
  std::erase_if(leaks, [](const Finding& finding) { return finding.kind == FindingKind::holdout; });
  sort_by_size(leaks);
  return leaks;
}

bool shows_a_leak(const Remainder& remainder) {
  return remainder.size.low > 0 || remainder.auc.low > 0.5;
}

bool is_countable(const Estimate& size, double people) {
  return size.low > 0 && size.value * people >= 0.5;
}

std::optional<Finding> lesser_attacker(const AuditResult& result, double people) {
  std::vector<Finding> leaks = leaks_of(result);
  if (leaks.empty() || leaks[0].attacker == Knowledge::release) return {};
  // A membership finding gives only the strongest attack.
  if (has_kind(leaks, FindingKind::membership) && result.membership.figures) {
    for (const auto& [name, attack] : result.membership.figures->attacks) {
      if (!attack.figures) continue;
      leaks.push_back(
          {.attacker = attack.figures->attacker, .size = beyond_chance(tpr_at_one_percent(*attack.figures))});
    }
  }
  std::erase_if(leaks, [&, largest = leaks[0].attacker](const Finding& leak) {
    return leak.attacker == largest || !leak.size || !is_countable(*leak.size, people);
  });
  if (leaks.empty()) return {};
  return std::ranges::max(leaks, {}, [](const Finding& leak) {
    return std::pair(leak.attacker == Knowledge::release, leak.size.value().value);
  });
}

}  // namespace synthwatch
