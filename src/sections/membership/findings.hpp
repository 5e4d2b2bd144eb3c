#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "model/sizes.hpp"
#include "stats/roc.hpp"

// The size and the words of a membership finding.
namespace synthwatch {

/// A leak may lift a few members a lot or every member a little. So each attack is tested on its top
/// hundredth, its top tenth and all its ranks, and sized at a rate of false alarms to suit each.
struct Reach {
  double top;
  double fpr;
};
inline constexpr std::array reaches{Reach{1, 0.4}, Reach{0.1, 0.1}, Reach{0.01, headline_fpr}};

/// All the ranks as they are, or else how far up in the top share each lies.
inline std::vector<double> heights_in_top(double top, std::vector<double> ranks) {
  if (top == 1) return ranks;
  for (double& rank : ranks) rank = 1 - rank < top ? std::log(top / (1 - rank)) : 0;
  return ranks;
}

/// The share of the members that an attack picks out at each reach.
using PickedOut = std::array<Estimate, reaches.size()>;

struct MeasuredAttacks {
  MembershipFigures figures;
  Named<PickedOut> picked_out;
};

/// When `accuser` is significant at `reaches[reach]`, in everybody or in a group.
Finding membership_finding(const MeasuredAttacks& measured, const std::string& accuser, std::size_t reach,
                           const GroupRisk* group = nullptr);

/// The upper limit of what an attack picks out beyond chance at 1% false alarms. An attack that does worse
/// than chance by luck proves no more than one at chance would.
double largest_missed_leak(const AttackFigures& attack, const Labels& labels, double variance_factor);

}  // namespace synthwatch
