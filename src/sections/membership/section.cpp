#include "sections/membership/section.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/wording.hpp"
#include "sections/membership/exposure.hpp"
#include "stats/roc.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr std::array reported_fprs{0.0, 0.001, headline_fpr, 0.1};
constexpr std::array curve_fprs{0.001, 0.0015, 0.002, 0.003, 0.005, 0.007, 0.01, 0.015,
                                0.02,  0.03,   0.05,  0.07,  0.1,   0.15,  0.2,  0.3,
                                0.4,   0.5,    0.6,   0.7,   0.8,   0.9,   1.0};

/// A leak may lift every member a little or a few members a lot, so each attack is tested on all its ranks,
/// on its top tenth and on its top hundredth.
constexpr std::array tested_tops{1.0, 0.1, 0.01};

/// All the ranks as they are, or else how far up in the top share each lies.
std::vector<double> heights_in_top(double top, std::vector<double> ranks) {
  if (top == 1) return ranks;
  for (double& rank : ranks) rank = 1 - rank < top ? std::log(top / (1 - rank)) : 0;
  return ranks;
}

AttackFigures attack_figures(const ScoredAttack& attack, const Roc& roc, const Labels& labels) {
  AttackFigures figures{.attacker = attack.attacker,
                        .auc = roc.auc(),
                        .epsilon = epsilon_bound(attack.scores, labels),
                        .columns = attack.columns};
  for (const double fpr : reported_fprs)
    figures.tpr_at_fpr.emplace_back(fmt::format("{}", fpr), roc.tpr_at(fpr));
  for (const double fpr : curve_fprs) figures.roc_tpr.push_back(roc.share_above(roc.threshold_at(fpr), true));
  return figures;
}

/// Bins hold at least 20 targets, so none shows one person.
ScoreHistogram score_histogram(const std::vector<double>& ranks, const Labels& labels) {
  const std::size_t bins = std::clamp<std::size_t>(ranks.size() / 20, 1, 20);
  const auto shares = [&](bool members) {
    const Indices side = labels.side(members);
    std::vector<double> counts(bins);
    for (const std::size_t target : side)
      ++counts[static_cast<std::size_t>(ranks[target] * static_cast<double>(bins))];
    for (double& count : counts) count /= static_cast<double>(side.size());
    return counts;
  };
  return {shares(true), shares(false)};
}

/// Empty if every attack that ran uses labels.
std::string strongest_without_labels(const MembershipFigures& figures) {
  std::string strongest;
  double best = -1;
  for (const auto& [name, attack] : figures.attacks) {
    if (!attack.figures || attack.figures->attacker == Knowledge::labels) continue;
    // The AUC breaks the ties and steadies the noise of a small holdout's 1%.
    const double strength = tpr_at_one_percent(*attack.figures).value + attack.figures->auc.value / 2;
    if (strength > best) std::tie(best, strongest) = std::pair(strength, name);
  }
  return strongest;
}

/// The size is the headline attack's, unless the accusing attack is surely the stronger.
Finding membership_finding(const MembershipFigures& figures, const std::string& accuser,
                           const GroupRisk* group) {
  const auto sure_share = [&](const std::string& name) {
    return tpr_at_one_percent(*find_attack(figures, name)).low;
  };
  const std::string& name =
      sure_share(accuser) > tpr_at_one_percent(*find_attack(figures, figures.headline)).value
          ? accuser
          : figures.headline;
  const AttackFigures& attack = *find_attack(figures, name);
  const Estimate picked = tpr_at_one_percent(attack);
  std::string message = fmt::format(
      "An attacker can tell who was in the training table. The `{}` attack picks out {} of the members while "
      "wrongly naming 1% of non-members; its AUC is {}, where guessing gives 0.5.",
      name, percent(picked), decimal(attack.auc));
  if (group != nullptr) {
    message += fmt::format(" The leak is clearest among those with {}, where the AUC is {}.", group->group,
                           decimal(group->auc));
  } else if (sure_share(name) <= headline_fpr &&
             std::max(attack.auc.low, find_attack(figures, accuser)->auc.low) <= 0.5) {
    message += fmt::format(
        " The evidence lies in the highest scores of `{}`, which are members' too often for chance.",
        accuser);
  } else if (name != accuser && sure_share(name) <= headline_fpr) {
    message += fmt::format(" The clearest evidence comes from `{}`, with an AUC of {}.", accuser,
                           decimal(find_attack(figures, accuser)->auc));
  }
  return {.kind = FindingKind::membership,
          .message = message,
          .attacker = attack.attacker,
          .size = beyond_chance(picked)};
}

}  // namespace

Assessed<MembershipFigures> assess_membership(const Case& audited) {
  if (audited.holdout == nullptr) return not_assessed<MembershipFigures>(needs_holdout());
  const Labels& labels = audited.labels;
  const std::vector<ScoredAttack>& attacks = scores_of(audited);
  if (attacks.front().scores.empty()) return not_assessed<MembershipFigures>(attacks.front().not_assessed);

  MembershipFigures figures{
      .members = labels.side(true).size(),
      .non_members = labels.side(false).size(),
      .reference = audited.reference != nullptr ? "the reference table" : "each half of the holdout in turn",
      .roc_fpr = {curve_fprs.begin(), curve_fprs.end()}};
  figures.attacks.resize(attacks.size());
  std::vector<std::vector<double>> ranks(attacks.size());
  parallel_for(attacks.size(), [&](std::size_t i) {
    figures.attacks[i] = {attacks[i].name, {.not_assessed = attacks[i].not_assessed}};
    if (attacks[i].scores.empty()) return;
    const Roc roc(attacks[i].scores, labels, attacks[i].cross_fitted ? cross_fitting_variance : 1);
    figures.attacks[i].second.figures = attack_figures(attacks[i], roc, labels);
    ranks[i] = roc.ranks();
  });
  figures.best_without_labels = strongest_without_labels(figures);
  const bool has_combined = find_attack(figures, combined_attack) != nullptr;
  figures.headline = has_combined ? combined_attack : figures.best_without_labels;
  const std::size_t headline =
      std::ranges::find(attacks, figures.headline, &ScoredAttack::name) - attacks.begin();
  figures.histogram = score_histogram(ranks[headline], labels);
  ExposureStudy exposure = has_combined ? study_exposure(audited, attacks[headline]) : ExposureStudy();
  figures.exposure.not_assessed = has_combined ? "" : "It needs the `combined` attack.";
  if (has_combined) figures.exposure.figures = exposure.figures;

  const auto shared = std::make_shared<const MembershipFigures>(figures);
  Family family;
  for (std::size_t i = 0; i < attacks.size() && !ranks[i].empty(); ++i) {
    const std::string& name = attacks[i].name;
    for (const double top : tested_tops) {
      family.push_back({{.values = heights_in_top(top, ranks[i]), .cross_fitted = attacks[i].cross_fitted},
                        [name, top](const Case& other) {
                          return heights_in_top(top, mid_ranks(score_alone(other, name).scores));
                        },
                        [shared, name] { return membership_finding(*shared, name, nullptr); }});
    }
  }
  for (std::size_t i = 0; i < exposure.groups.size(); ++i) {
    family.push_back(std::move(exposure.comparisons[i]));
    family.back().finding = [shared, group = exposure.groups[i]] {
      return membership_finding(*shared, shared->headline, &group);
    };
  }
  Evidence evidence{.missed_leak =
                        beyond_chance(tpr_at_one_percent(*find_attack(figures, figures.headline))).high};
  evidence.families.push_back(std::move(family));
  return {{std::move(figures)}, std::move(evidence)};
}

}  // namespace synthwatch
