#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "synthwatch/estimate.hpp"
#include "synthwatch/knowledge.hpp"

namespace synthwatch {

struct AttackFigures {
  Knowledge attacker = Knowledge::none;
  Estimate auc;
  /// At "0", "0.001", "0.01" and "0.1".
  Named<Estimate> tpr_at_fpr;
  /// `low` bounds epsilon from below if the targets are independent trials, so it is indicative.
  Estimate epsilon;
  /// The TPR at each of `MembershipFigures::roc_fpr`.
  std::vector<double> roc_tpr;
  /// The columns that the attack chose, strongest first. Empty for one that takes them all.
  std::vector<std::string> columns;
};

/// The share of each side in bins that hold equal parts of the targets, from the lowest scores to the
/// highest.
struct ScoreHistogram {
  std::vector<double> members;
  std::vector<double> non_members;
};

/// The headline attack within one group of targets, against that group's own non-members.
struct GroupRisk {
  std::string group;
  /// In the training table, scaled up from the targets.
  std::size_t members = 0;
  Estimate auc;
  /// At 10% false alarms, since a group has few non-members.
  Estimate tpr;
};

struct Exposure {
  /// The share of the named who are members, if as many non-members as members are tried.
  double precision = 0;
  /// The share of members that can be named at that precision.
  Estimate share_named;
  /// That share as a number of training rows.
  Estimate people_named;
  /// The tenth of the targets that lie farthest from the others.
  std::optional<GroupRisk> outliers;
  /// Its intervals hold for all the groups searched at once.
  std::optional<GroupRisk> worst_subgroup;
  std::size_t subgroups_searched = 0;
};

struct MembershipFigures {
  /// The numbers of targets.
  std::size_t members = 0;
  std::size_t non_members = 0;
  /// Where the attacker's reference rows came from.
  std::string reference;
  Named<Section<AttackFigures>> attacks;
  /// `combined` if it ran, else the strongest attack.
  std::string headline;
  /// The strongest attack that needs no labelled rows, if one ran.
  std::string best_without_labels;
  std::vector<double> roc_fpr;
  /// Of the headline attack.
  ScoreHistogram histogram;
  Section<Exposure> exposure;
};

/// The figures of an attack, or null if it did not run.
const AttackFigures* find_attack(const MembershipFigures& figures, const std::string& name);

/// The share of members that an attack picks out at 1% false alarms.
Estimate tpr_at_one_percent(const AttackFigures& attack);

}  // namespace synthwatch
