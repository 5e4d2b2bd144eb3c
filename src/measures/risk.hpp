#pragma once

#include <optional>
#include <span>
#include <string>

#include "stats/labels.hpp"
#include "synthwatch/results/risk.hpp"

namespace synthwatch {

/// A rate of success, and how many independent trials it is worth.
struct SuccessRate {
  double rate = 0;
  double trials = 0;
};

/// How one attack did on each side.
struct AttackTally {
  std::string name;
  SuccessRate members;
  std::optional<SuccessRate> non_members;
  /// The members' rate with no attack at all. Without non-members, attacks are ranked by their gain over it.
  double blind_rate = 0;
};

/// The number of persons on the smaller side, or of members if there are no others.
std::size_t smaller_side(const Labels& labels);

/// Of a success (1) or failure (0) for each target, by person.
AttackTally tally_hits(std::string name, std::span<const double> hits, const Labels& labels);

/// With intervals that hold for all of `searched` such attacks at once (Bonferroni).
Risk risk_of(const AttackTally& tally, std::size_t searched = 1);

/// attack - control, within [0, 1]: the share of the members who are hit because they are members. Unlike the
/// risk, it is small where nearly everybody is hit anyway. The risk must have a control.
Estimate share_beyond_control(const Risk& risk);

/// There is at least one tally.
CriterionFigures criterion_figures(std::span<const AttackTally> tallies, const Labels& labels,
                                   Knowledge attacker);

}  // namespace synthwatch
