#include "sections/criteria/words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"
#include "measures/risk.hpp"
#include "model/finding_kinds.hpp"
#include "model/holdings.hpp"

namespace synthwatch {
namespace {

/// It names no attack: a finding names its own. A rate of success is left to the tables, since it may be high
/// with no leak at all.
std::string criterion_summary(const CriterionFigures& figures, const AuditResult& result,
                              const CriterionWording& wording) {
  const std::string tried = counted(figures.attacks.size(), wording.attack);
  if (!figures.worst.control) {
    return fmt::format(
        "Without a holdout there is no control, so the {} tried can show neither a leak nor safety.", tried);
  }
  if (leaks_by(wording.kind, result))
    return "Of all that were tried, the finding gives the attack that surely reaches the most members.";
  if (has_kind(result.findings, FindingKind::holdout)) return fmt::format("The audit tried {}.", tried);
  return fmt::format("With {} tried, the attacker did not do clearly better on members than on other people.",
                     tried);
}

std::vector<AnyPlot> criterion_plots(const CriterionFigures& figures, std::string_view attack) {
  constexpr std::size_t most_plotted_attacks = 16;
  Named<Risk> attacks = figures.attacks;
  // In the order by which a finding chooses its attack.
  std::ranges::stable_sort(attacks, std::greater(), [](const auto& named) {
    const Estimate gap = named.second.control ? share_beyond_control(named.second) : Estimate();
    return std::pair(gap.low, gap.value);
  });
  attacks.resize(std::min(attacks.size(), most_plotted_attacks));
  const std::string selection =
      attacks.size() == figures.attacks.size()
          ? ""
          : fmt::format("The {} widest gaps, of {}. ", attacks.size(), whole(figures.attacks.size()));
  RowPlot success{.title = fmt::format("Success by {}", attack),
                  .caption = selection + "Only a gap between the two marks says anything about the members.",
                  .x = {.title = "Rate of success", .low = 0, .is_share = true, .least_high = 0.1},
                  .legend = {"members", "non-members (control)"}};
  RowPlot risks{.title = fmt::format("Risk by {}", attack),
                .caption =
                    "Success beyond the control. Each 95% interval holds on its own, so among many, some "
                    "exclude 0 by luck.",
                .x = {.title = "Risk", .low = 0, .is_share = true, .least_high = 0.2}};
  for (const auto& [name, tried] : attacks) {
    if (!tried.control || !tried.risk) continue;
    success.rows.push_back({name, {tried.attack, *tried.control}});
    risks.rows.push_back({name, {*tried.risk}});
  }
  // Success without its control would mislead.
  if (risks.rows.empty()) return {};
  return {success, risks};
}

}  // namespace

Passage describe_criterion(const CriterionFigures& figures, const AuditResult& result,
                           const CriterionWording& wording) {
  Passage passage{
      std::string(topic_of(wording.kind).title),
      criterion_summary(figures, result, wording),
      {fmt::format("{} The attacker holds {}.", wording.method, holdings_of(figures.attacker, wording.kind))},
      {Grid{.header = {wording.attack, "on members"}, .on_terminal = true}},
      criterion_plots(figures, wording.attack)};
  warn_if_unfit(passage, result);
  Grid& grid = passage.grids[0];
  if (figures.worst.control) {
    grid.header.insert(grid.header.end(), {"on others (control)", "risk"});
    passage.paragraphs.push_back(fmt::format(
        "It was tried on {} and, as the control, on {} that the generator never saw. Success alone "
        "means nothing: only the gap between the two is a leak. The risk is (attack - control) / "
        "(1 - control). A finding's interval allows for the search; those in the table do not.",
        counted(figures.members, "member"), counted(figures.non_members, "other")));
  }
  for (const auto& [name, risk] : figures.attacks) {
    grid.rows.push_back({name, percent(risk.attack)});
    if (risk.control && risk.risk)
      grid.rows.back().insert(grid.rows.back().end(), {percent(*risk.control), percent(*risk.risk)});
  }
  return passage;
}

}  // namespace synthwatch
