#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/wording.hpp"
#include "model/holdings.hpp"
#include "model/named.hpp"
#include "sections/membership/section.hpp"

namespace synthwatch {
namespace {

std::string attack_sentence(const MembershipFigures& figures, const std::string& name) {
  const AttackFigures& attack = value_named(figures.attacks, name).figures.value();
  return fmt::format("`{}` attack picks out {} of the members at 1% false alarms; its attacker holds {}.",
                     name, percent(tpr_at_one_percent(attack)), holdings_of(attack.attacker));
}

std::string naming_sentence(const Exposure& exposure) {
  if (exposure.share_named.value == 0)
    return fmt::format("Nobody was named with {} precision.", percent(exposure.precision));
  return fmt::format("{} of the members can be named with {} precision, among as many non-members.",
                     percent(exposure.share_named), percent(exposure.precision));
}

std::string strength_sentences(const MembershipFigures& figures) {
  std::string text = "The " + attack_sentence(figures, figures.headline);
  if (!figures.best_without_labels.empty() && figures.best_without_labels != figures.headline)
    text += " Without labels, the " + attack_sentence(figures, figures.best_without_labels);
  return figures.exposure.figures ? text + " " + naming_sentence(*figures.exposure.figures) : text;
}

std::string membership_summary(const MembershipFigures& figures, const AuditResult& result) {
  const auto ran = std::ranges::count_if(figures.attacks,
                                         [](const auto& named) { return named.second.figures.has_value(); });
  const std::string tried = counted(static_cast<std::size_t>(ran), "attack");
  if (leaks_by(FindingKind::membership, result)) {
    return fmt::format(
        "The audit tried {}. The more false alarms an attacker accepts, the more members they "
        "find, so the shares below differ from the finding's.",
        tried);
  }
  if (has_kind(result.findings, FindingKind::holdout)) return fmt::format("The audit tried {}.", tried);
  return fmt::format(
      "With {} tried, the attacker did not tell members from other people clearly better than by guessing.",
      tried);
}

Grid group_grid(const Exposure& exposure) {
  Grid grid{.header = {"Group", "Members", "AUC", "Found at 10% false alarms"}, .on_terminal = true};
  const auto add = [&](const std::string& name, const GroupRisk& risk) {
    grid.rows.push_back(
        {name, whole(static_cast<double>(risk.members)), decimal(risk.auc), percent(risk.tpr)});
  };
  if (exposure.outliers) add("Outliers", *exposure.outliers);
  if (exposure.worst_subgroup)
    add(fmt::format("Worst of {}: {}", counted(exposure.subgroups_searched, "subgroup"),
                    exposure.worst_subgroup->group),
        *exposure.worst_subgroup);
  return grid;
}

Grid attack_grid(const MembershipFigures& figures) {
  Grid grid{
      .header = {"Attack", "AUC", "Found at 1% false alarms", "at 0%", "at 0.1%", "at 10%", "Epsilon ≥"},
      .on_terminal = true};
  for (const auto& [name, section] : figures.attacks) {
    if (!section.figures) {
      grid.rows.push_back({name, "not assessed: " + section.not_assessed});
      continue;
    }
    const AttackFigures& attack = *section.figures;
    const auto share = [&](double fpr) { return percent(tpr_at(attack, fpr).value); };
    grid.rows.push_back({name, decimal(attack.auc), percent(tpr_at_one_percent(attack)), share(0),
                         share(0.001), share(0.1), fmt::format("{:.2f}", attack.epsilon.low)});
  }
  return grid;
}

/// The attacks that ran, by what their attacker holds.
Grid attacker_grid(const MembershipFigures& figures) {
  std::map<std::string, std::vector<std::string>> attacks;
  for (const auto& [name, attack] : figures.attacks) {
    if (attack.figures) attacks[holdings_of(attack.figures->attacker)].push_back(name);
  }
  Grid grid{{"The attacker holds", "Attacks"}};
  for (const auto& [attacker, names] : attacks) grid.rows.push_back({attacker, listed(names)});
  return grid;
}

}  // namespace

Passage describe(const MembershipFigures& figures, const AuditResult& result) {
  Passage passage{.title = "Membership",
                  .summary = membership_summary(figures, result),
                  .grids = {attack_grid(figures)},
                  .plots = membership_plots(figures)};
  if (const auto& exposure = figures.exposure.figures;
      exposure && (exposure->outliers || exposure->worst_subgroup))
    passage.grids.push_back(group_grid(*exposure));
  passage.grids.push_back(attacker_grid(figures));
  warn_if_unfit(passage, result);
  passage.paragraphs = {
      fmt::format(
          "Can an attacker tell who was in the training table? Each attack scored {} and {} for being in the "
          "training table. The non-members are the control: guessing gives an AUC of 0.5 and picks out 1% at "
          "1% false alarms. Attacks that need a sample of the population took it from {}.",
          counted(figures.members, "member"), counted(figures.non_members, "non-member"), figures.reference),
      strength_sentences(figures),
      "Each interval holds for its own attack, so among many attacks one may stray from chance by luck; the "
      "verdict allows for that. The bounds on epsilon are indicative, because the rows of one release are "
      "not independent trials."};
  return passage;
}

}  // namespace synthwatch
