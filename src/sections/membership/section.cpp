#include "sections/membership/section.hpp"

#include <fmt/format.h>

#include "base/wording.hpp"
#include "sections/membership/exposure.hpp"
#include "sections/membership/findings.hpp"
#include "stats/roc.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr std::array reported_fprs{0.0, 0.001, headline_fpr, 0.1};
constexpr std::array curve_fprs{0.001, 0.0015, 0.002, 0.003, 0.005, 0.007, 0.01, 0.015,
                                0.02,  0.03,   0.05,  0.07,  0.1,   0.15,  0.2,  0.3,
                                0.4,   0.5,    0.6,   0.7,   0.8,   0.9,   1.0};

std::vector<double> among_top(double top, std::vector<double> ranks) {
  for (double& rank : ranks) rank = 1 - rank < top ? 1 : 0;
  return ranks;
}

/// Two dozen members at the head of one ranking are a leak, yet drown among the hundred outcomes of all
/// attacks. So the searches also count the members among their first dozen, two dozen and so on, as a family
/// of its own.
Family heads_of_searches(const std::vector<ScoredAttack>& attacks,
                         const std::vector<std::vector<double>>& ranks,
                         const std::shared_ptr<const MeasuredAttacks>& measured) {
  constexpr std::array heads{12, 24, 48, 96};
  // A longer head is tested with the other attacks, as their top tenth or all their ranks.
  constexpr double longest_share = 0.25;
  Family family;
  for (std::size_t i = 0; i < attacks.size(); ++i) {
    if (!attacks[i].is_search || ranks[i].empty()) continue;
    const std::string& name = attacks[i].name;
    for (const double head : heads) {
      const double top = head / static_cast<double>(ranks[i].size());
      if (top > longest_share) break;
      family.push_back(
          {{.values = among_top(top, ranks[i])},
           [name, top](const Case& other) {
             return among_top(top, mid_ranks(score_alone(other, name).scores));
           },
           [measured, name] { return membership_finding(*measured, name, reaches.size() - 1); }});
    }
  }
  return family;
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

}  // namespace

Assessed<MembershipFigures> assess_membership(const Case& audited) {
  if (audited.holdout == nullptr) return not_assessed<MembershipFigures>(needs_holdout());
  const Labels& labels = audited.labels;
  const std::vector<ScoredAttack>& attacks = scores_of(audited);
  if (attacks.empty()) return not_assessed<MembershipFigures>("No attack could run on these tables.");
  if (attacks.front().scores.empty()) return not_assessed<MembershipFigures>(attacks.front().not_assessed);

  MembershipFigures figures{
      .members = labels.side(true).size(),
      .non_members = labels.side(false).size(),
      .reference = audited.reference != nullptr ? "the reference table" : "each half of the holdout in turn",
      .roc_fpr = {curve_fprs.begin(), curve_fprs.end()}};
  figures.attacks.resize(attacks.size());
  std::vector<std::vector<double>> ranks(attacks.size());
  Named<PickedOut> picked_out(attacks.size());
  const auto variance_of = [](const ScoredAttack& attack) {
    return attack.cross_fitted ? cross_fitting_variance : 1;
  };
  parallel_for(attacks.size(), [&](std::size_t i) {
    figures.attacks[i] = {attacks[i].name, {.not_assessed = attacks[i].not_assessed}};
    if (attacks[i].scores.empty()) return;
    const Roc roc(attacks[i].scores, labels, variance_of(attacks[i]));
    figures.attacks[i].second.figures = attack_figures(attacks[i], roc, labels);
    ranks[i] = roc.ranks();
    picked_out[i].first = attacks[i].name;
    std::ranges::transform(reaches, picked_out[i].second.begin(),
                           [&](const Reach& reach) { return roc.tpr_at(reach.fpr); });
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

  const auto shared =
      std::make_shared<const MeasuredAttacks>(MeasuredAttacks{figures, std::move(picked_out)});
  Family family;
  for (std::size_t i = 0; i < attacks.size() && !ranks[i].empty(); ++i) {
    const std::string& name = attacks[i].name;
    for (std::size_t reach = 0; reach < reaches.size(); ++reach) {
      const double top = reaches.at(reach).top;
      family.push_back({{.values = heights_in_top(top, ranks[i]), .cross_fitted = attacks[i].cross_fitted},
                        [name, top](const Case& other) {
                          return heights_in_top(top, mid_ranks(score_alone(other, name).scores));
                        },
                        [shared, name, reach] { return membership_finding(*shared, name, reach); }});
    }
  }
  for (std::size_t i = 0; i < exposure.groups.size(); ++i) {
    family.push_back(std::move(exposure.comparisons[i]));
    family.back().finding = [shared, group = exposure.groups[i]] {
      return membership_finding(*shared, shared->figures.headline, 0, &group);
    };
  }
  Evidence evidence{.missed_leak = largest_missed_leak(*find_attack(figures, figures.headline), labels,
                                                       variance_of(attacks[headline]))};
  evidence.families.push_back(std::move(family));
  evidence.families.push_back(heads_of_searches(attacks, ranks, shared));
  return {{std::move(figures)}, std::move(evidence)};
}

}  // namespace synthwatch
