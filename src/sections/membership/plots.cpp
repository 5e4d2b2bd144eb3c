#include <algorithm>

#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "sections/membership/section.hpp"

namespace synthwatch {
namespace {

Plot roc_plot(const MembershipFigures& figures) {
  constexpr double least_rate = 0.001;
  Plot plot{.title = "Members found for each rate of false alarms",
            .caption =
                "ROC curves on log axes. A curve above the dotted line beats guessing. The left side matters "
                "most: there the attacker is seldom wrong.",
            .x = {"Non-members wrongly named", least_rate, 1, true, true},
            .y = {"Members found", least_rate, 1, true, true}};
  for (const auto& [name, attack] : figures.attacks) {
    if (!attack.figures || (name != figures.headline && name != figures.best_without_labels)) continue;
    PlotTrace trace{name, PlotMark::line};
    for (std::size_t i = 0; i < std::min(figures.roc_fpr.size(), attack.figures->roc_tpr.size()); ++i) {
      // A rate below one non-member was not measured.
      if (figures.roc_fpr[i] * static_cast<double>(figures.non_members) < 1) continue;
      trace.points.push_back({exactly(figures.roc_fpr[i]), exactly(attack.figures->roc_tpr[i])});
    }
    plot.traces.insert(name == figures.headline ? plot.traces.begin() : plot.traces.end(), trace);
  }
  plot.traces.push_back(
      {"guessing", PlotMark::guide, {{exactly(least_rate), exactly(least_rate)}, {exactly(1), exactly(1)}}});
  return plot;
}

Plot score_plot(const MembershipFigures& figures) {
  const auto bars = [](const char* name, const std::vector<double>& shares) {
    return PlotTrace{name, PlotMark::bars, tabulate(shares.size(), [&](std::size_t i) {
                       const double middle =
                           (static_cast<double>(i) + 0.5) / static_cast<double>(shares.size());
                       return PlotPoint{exactly(middle), exactly(shares[i])};
                     })};
  };
  return {.title = "Scores of members and non-members",
          .caption = fmt::format("Everybody tested, ranked by `{}` and cut into equal groups. Without a "
                                 "leak, the two bars of each pair are about as high.",
                                 figures.headline),
          .x = {"Rank of the score, from least to most suspected", 0, 1, true},
          .y = {.title = "Share of each side", .low = 0, .is_share = true},
          .traces = {bars("members", figures.histogram.members),
                     bars("non-members (control)", figures.histogram.non_members)}};
}

/// The two plots list the attacks in one order, strongest first.
std::pair<RowPlot, RowPlot> attack_plots(const MembershipFigures& figures) {
  Named<const AttackFigures*> attacks;
  for (const auto& [name, attack] : figures.attacks) {
    if (attack.figures) attacks.emplace_back(name, &*attack.figures);
  }
  std::ranges::stable_sort(attacks, std::greater(),
                           [](const auto& attack) { return tpr_at_one_percent(*attack.second).value; });
  RowPlot found{
      .title = "Attacks compared: members found",
      .caption = "Lines are 95% intervals. Among many attacks, one may clear the dotted line by luck.",
      .x = {.title = "Found at 1% false alarms", .low = 0, .is_share = true, .least_high = 0.1},
      .chance = headline_fpr};
  RowPlot auc{.title = "Attacks compared: AUC",
              .caption = "How often a member scores above a non-member. It can hide a leak of a few people.",
              .x = {.title = "AUC", .high = 1},
              .chance = 0.5};
  for (const auto& [name, attack] : attacks) {
    found.rows.push_back({name, {tpr_at_one_percent(*attack)}});
    auc.rows.push_back({name, {attack->auc}});
  }
  return {found, auc};
}

}  // namespace

std::vector<AnyPlot> membership_plots(const MembershipFigures& figures) {
  const auto [found, auc] = attack_plots(figures);
  return {roc_plot(figures), score_plot(figures), found, auc};
}

}  // namespace synthwatch
