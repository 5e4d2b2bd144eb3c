#include "sections/attackers/known_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "attacks/membership/own_values.hpp"
#include "base/wording.hpp"
#include "sections/criteria/criterion.hpp"
#include "sections/membership/findings.hpp"
#include "sections/membership/label_free.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Of the list, those that need only neighbours: two of the release alone, and two that allow for how common
/// a person's values are in a sample of the population.
constexpr std::array known_column_attacks{"gap", "dcr", "dcr_diff", "dpi"};

/// What `membership_finding` needs of the attacks.
MeasuredAttacks measure_known(const std::vector<ScoredAttack>& attacks, const Labels& labels) {
  MeasuredAttacks measured;
  for (const ScoredAttack& attack : attacks) {
    const Roc roc(attack.scores, labels, attack.cross_fitted ? cross_fitting_variance : 1);
    measured.figures.attacks.push_back(
        {attack.name, {AttackFigures{.attacker = Knowledge::known_columns, .auc = roc.auc()}}});
    PickedOut& picked = measured.picked_out.emplace_back(attack.name, PickedOut()).second;
    std::ranges::transform(reaches, picked.begin(),
                           [&](const Reach& reach) { return roc.tpr_at(reach.fpr); });
  }
  return measured;
}

Finding known_column_finding(const Case& audited, MeasuredAttacks measured, const std::string& accuser,
                             std::size_t reach) {
  measured.figures.headline = accuser;
  Finding finding = membership_finding(measured, accuser, reach);
  finding.message += fmt::format(" It needs to know only a person's {}.", listed(known_names(audited), 6));
  finding.columns = audited.options.known;
  return finding;
}

}  // namespace

const std::vector<std::string>& known_names(const Case& audited) {
  return (audited.persons.asked != nullptr ? *audited.persons.asked : audited.options).known;
}

std::vector<ScoredAttack> attack_known_columns(const Case& audited) {
  const Indices known = column_roles(audited).known;
  const Frame release = take_columns(audited.release.features, known);
  TypedTable reference;
  Case narrowed = audited;
  narrowed.targets = take_columns(audited.targets, known);
  narrowed.view = std::make_shared<const View>(narrowed.targets, narrowed.targets.rows, release,
                                               audited.options.parameters, audited.options.seed);
  if (audited.reference != nullptr) {
    reference = take_rows(*audited.reference, reference_sample(audited));
    reference.features = take_columns(reference.features, known);
    narrowed.reference = &reference;
  }
  std::vector<MembershipAttack> attacks{{own_values_attack, Knowledge::release, own_values}};
  for (const MembershipAttack& attack : membership_attacks()) {
    if (contains(known_column_attacks, attack.name)) attacks.push_back(attack);
  }
  std::vector<ScoredAttack> scored = run_label_free(narrowed, std::move(attacks));
  std::erase_if(scored, [](const ScoredAttack& attack) { return attack.scores.empty(); });
  for (ScoredAttack& attack : scored) attack.name.insert(0, "known_");
  return scored;
}

Family known_column_comparisons(const Case& audited, const std::vector<ScoredAttack>& attacks) {
  const auto measured = std::make_shared<const MeasuredAttacks>(measure_known(attacks, audited.labels));
  Family family;
  for (const ScoredAttack& attack : attacks) {
    const std::vector<double> ranks = mid_ranks(attack.scores);
    for (std::size_t reach = 0; reach < reaches.size(); ++reach) {
      const double top = reaches.at(reach).top;
      const auto compute = [name = attack.name, top](const Case& other) {
        const std::vector<ScoredAttack> again = attack_known_columns(other);
        const auto same = std::ranges::find(again, name, &ScoredAttack::name);
        return same == again.end() ? Scores() : heights_in_top(top, mid_ranks(same->scores));
      };
      family.push_back({{.values = heights_in_top(top, ranks), .cross_fitted = attack.cross_fitted},
                        compute,
                        [&audited, measured, name = attack.name, reach] {
                          return known_column_finding(audited, *measured, name, reach);
                        }});
    }
  }
  return family;
}

}  // namespace synthwatch
