#include "sections/criteria/words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"

namespace synthwatch {
namespace {

std::string criterion_summary(const CriterionFigures& figures, const CriterionWording& wording) {
  const Risk& worst = figures.worst;
  const std::string opening =
      figures.attacks.size() == 1
          ? fmt::format("The {} tried is '{}'", wording.attack, figures.worst_attack)
          : fmt::format("Of {} tried, the worst is '{}'", counted(figures.attacks.size(), wording.attack),
                        figures.worst_attack);
  if (!worst.control || !worst.risk) {
    return fmt::format(
        "{}: the attacker succeeds for {} of the members. Without a holdout there is no control, so this "
        "shows neither a leak nor safety.",
        opening, percent(worst.attack));
  }
  return fmt::format(
      "{}: the attacker succeeds for {} of the members and {} of other people, a risk of {}{}.", opening,
      percent(worst.attack.value), percent(worst.control->value), percent(*worst.risk),
      worst.risk->low > 0 ? "" : ", which may be chance");
}

std::vector<AnyPlot> criterion_plots(const CriterionFigures& figures, std::string_view attack) {
  constexpr std::size_t most_plotted_attacks = 16;
  Named<Risk> attacks = figures.attacks;
  std::ranges::stable_sort(attacks, std::greater(), [](const auto& named) {
    const Estimate risk = named.second.risk.value_or(Estimate());
    return std::pair(risk.low, risk.value);
  });
  attacks.resize(std::min(attacks.size(), most_plotted_attacks));
  const std::string selection =
      attacks.size() == figures.attacks.size()
          ? ""
          : fmt::format("The {} most at risk, of {}. ", attacks.size(), whole(figures.attacks.size()));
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
  Passage passage{wording.title,
                  criterion_summary(figures, wording),
                  {fmt::format("{} The attacker holds {}.", wording.method, describe(figures.attacker))},
                  {Grid{{wording.attack, "on members"}}},
                  criterion_plots(figures, wording.attack)};
  warn_if_unfit(passage, result);
  Grid& grid = passage.grids[0];
  if (figures.worst.control) {
    grid.header.insert(grid.header.end(), {"on others (control)", "risk"});
    passage.paragraphs.push_back(
        fmt::format("It was tried on {} and, as the control, on {} that the generator never saw. The risk is "
                    "(attack - control) / (1 - control). The interval of the worst allows for the search; "
                    "those in the table do not.",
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
