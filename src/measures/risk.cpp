#include "measures/risk.hpp"

#include "stats/summaries.hpp"

namespace synthwatch {

std::size_t smaller_side(const Labels& labels) {
  const std::size_t others = labels.persons_on(false);
  return std::min(labels.persons_on(true), others == 0 ? SIZE_MAX : others);
}

AttackTally tally_hits(std::string name, std::span<const double> hits, const Labels& labels) {
  const auto rate_on = [&](bool members) {
    return SuccessRate{mean(gather(hits, labels.side(members))), effective_rows(hits, labels, members)};
  };
  AttackTally tally{std::move(name), rate_on(true)};
  if (contains(labels.is_member, 0)) tally.non_members = rate_on(false);
  return tally;
}

Risk risk_of(const AttackTally& tally, std::size_t searched) {
  const double z = normal_quantile(1 - 0.025 / static_cast<double>(searched));
  const Estimate attack = wilson(tally.members.rate, tally.members.trials, z);
  if (!tally.non_members) return {attack};
  const Estimate control = wilson(tally.non_members->rate, tally.non_members->trials, z);
  return {attack, control, excess_share(attack, control)};
}

Estimate share_beyond_control(const Risk& risk) {
  const Estimate gain = difference(risk.attack, risk.control.value());
  return {std::clamp(gain.value, 0.0, 1.0), std::clamp(gain.low, 0.0, 1.0), std::clamp(gain.high, 0.0, 1.0)};
}

CriterionFigures criterion_figures(std::span<const AttackTally> tallies, const Labels& labels,
                                   Knowledge attacker) {
  // The risk's own value would favour a secret with one dominant value, where it is mostly noise.
  const AttackTally& worst = *std::ranges::max_element(tallies, {}, [&](const AttackTally& tally) {
    return std::pair(risk_of(tally, tallies.size()).risk.value_or(Estimate{}).low,
                     tally.members.rate - (tally.non_members ? tally.non_members->rate : tally.blind_rate));
  });
  return {.attacker = attacker,
          .members = labels.side(true).size(),
          .non_members = labels.side(false).size(),
          .attacks = tabulate(tallies.size(),
                              [&](std::size_t i) { return std::pair(tallies[i].name, risk_of(tallies[i])); }),
          .worst_attack = worst.name,
          .worst = risk_of(worst, tallies.size())};
}

}  // namespace synthwatch
