#include "report/who_is_exposed.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "model/holdings.hpp"
#include "model/sizes.hpp"
#include "report/front_page.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// The rate of false alarms at which `GroupRisk` is measured.
constexpr double group_fpr = 0.1;

/// The share that each attacker picks out, the least informed first. Empty if none beats guessing.
Named<Estimate> shown_ladder(const AuditResult& result) {
  if (!result.attackers.figures || has_kind(result.findings, FindingKind::holdout)) return {};
  const AttackersFigures& figures = *result.attackers.figures;
  Named<Estimate> ladder;
  bool any_beats_guessing = false;
  const auto add = [&](const std::string& knowledge, const Section<Rung>& rung) {
    if (!rung.figures) return;
    ladder.emplace_back(knowledge, rung.figures->picked_out);
    any_beats_guessing = any_beats_guessing || rung.figures->picked_out.low > headline_fpr;
  };
  add("knowing only a person's " + listed(figures.known, 4), figures.known_columns);
  add("knowing a person's whole record", figures.whole_record);
  add("also holding the other people's records", figures.candidates);
  return any_beats_guessing ? ladder : Named<Estimate>();
}

/// A finding does not keep its rate of false alarms. It is above 1% if no attack finds as many at 1%.
bool allows_more_false_alarms(const Estimate& size, const AuditResult& result) {
  constexpr double rounding = 1e-9;
  return !result.membership.figures ||
         std::ranges::none_of(result.membership.figures->attacks, [&](const auto& named) {
           return named.second.figures &&
                  beyond_chance(tpr_at_one_percent(*named.second.figures)).value + rounding >= size.value;
         });
}

}  // namespace

std::string worst_hit(const AuditResult& result) {
  const std::optional<MembershipFigures>& figures = result.membership.figures;
  if (!figures || !figures->exposure.figures || has_kind(result.findings, FindingKind::holdout)) return "";
  const AttackFigures* attack = find_attack(*figures, figures->headline);
  if (attack == nullptr) return "";
  const Estimate everybody = tpr_at(*attack, group_fpr);
  const Exposure& exposure = *figures->exposure.figures;
  std::optional<GroupRisk> worst;
  for (const std::optional<GroupRisk>& group : {exposure.worst_subgroup, exposure.outliers}) {
    // A subgroup's intervals allow for the search. In a small group the AUC's is the narrower.
    const bool is_clearly_worse = group && group->tpr.value > everybody.high &&
                                  (group->tpr.low > everybody.high || group->auc.low > attack->auc.high);
    if (is_clearly_worse && (!worst || group->tpr.value > worst->tpr.value)) worst = group;
  }
  if (!worst) return "";
  return fmt::format(
      "People with {}: an attacker finds {} of them, against {} of the whole table, while wrongly naming 1 "
      "in "
      "10 outsiders.",
      worst->group, percent(worst->tpr.value), percent(everybody.value));
}

std::string to_whom(const Finding& counted_one, const AuditResult& result) {
  if (counted_one.attacker == Knowledge::none) return "";
  const std::string holdings = holdings_of(counted_one.attacker, counted_one.kind);
  if (!counted_one.size) return fmt::format("An attacker who holds {}.", holdings);
  std::string text = fmt::format("The count is for an attacker who holds {}.", holdings);
  const Named<Estimate> ladder = shown_ladder(result);
  if (ladder.empty() || counted_one.size->value <= ladder.back().second.value) return text;
  return fmt::format(
      "{} It is higher than the shares below because {}.", text,
      counted_one.kind != FindingKind::membership
          ? fmt::format("it measures another harm ({})", fold(topic_of(counted_one.kind).title))
      : allows_more_false_alarms(*counted_one.size, result)
          ? "it lets the attacker wrongly name more outsiders"
          : "it comes from the one attack that did best");
}

std::string other_attackers(const AuditResult& result) {
  if (const Named<Estimate> ladder = shown_ladder(result); !ladder.empty()) {
    std::string text =
        "These shares are lower bounds: a low one does not mean that only insiders can use the leak. Wrongly "
        "naming 1 in 100 outsiders, our attacks find:";
    for (const auto& [knowledge, share] : ladder)
      text += fmt::format("{}{} by {}", item_mark, percent(share.value), knowledge);
    return text;
  }
  const std::optional<Finding> other =
      lesser_attacker(result, static_cast<double>(input_of(result.record, "train").people()));
  if (!other) return "";
  return fmt::format("One who holds {} exposes {} ({}).", holdings_of(other->attacker, other->kind),
                     percent(other->size.value().value), fold(topic_of(other->kind).title));
}

}  // namespace synthwatch
