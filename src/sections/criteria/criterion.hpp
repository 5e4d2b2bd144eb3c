#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "measures/risk.hpp"
#include "sections/case.hpp"
#include "sections/evidence.hpp"

// What the sections of singling out, linkability and inference share.
namespace synthwatch {

/// From `known` and `secret` of the options. Where only one is given, the other columns have the other role.
/// Where neither is, every column is known and none is secret.
struct ColumnRoles {
  Indices known;
  Indices secret;
};

/// Throws if a column is given both roles.
ColumnRoles column_roles(const Case& audited);

/// The figures of a criterion under the user's roles. Its evidence also holds that of the attacks without
/// roles, so that naming columns never hides a leak.
template <class Figures>
Assessed<Figures> under_all_roles(const Case& audited,
                                  Assessed<Figures> (*assess)(const Case&, const ColumnRoles&)) {
  Assessed<Figures> assessed = assess(audited, column_roles(audited));
  if (audited.options.known.empty() && audited.options.secret.empty()) return assessed;
  assessed.evidence.named_families =
      std::exchange(assessed.evidence.families,
                    assess(audited, {.known = first_indices(audited.targets.width())}).evidence.families);
  return assessed;
}

/// The first of a case's targets.
struct TargetSample {
  Frame rows;
  Labels labels;
};

/// At least `count` of them, by whole persons. The targets are shuffled, so these are a random sample.
TargetSample first_targets(const Case& audited, std::size_t count);

/// The targets to look up in the whole release. Past 250,000 release rows they thin out, down to 5,000 on the
/// smaller side, unless all targets were asked for.
TargetSample searched_targets(const Case& audited);

/// One attack under a criterion.
struct CriterionAttack {
  /// Hits (1) and misses (0) on the first targets.
  Outcome hits;
  /// The same hits on other tables, or none if the attack cannot run there.
  std::function<std::vector<double>(const Case&)> compute;
  /// What it achieves, as a sentence that lacks its ending: "for 30% of the members".
  std::string feat;
  /// The columns that it gives away, if it is about some.
  std::vector<std::string> columns;
};

/// For the permutation test, if there is a holdout. `labels` are those of the targets that were attacked.
Evidence criterion_evidence(const Case& audited, FindingKind kind, Knowledge attacker,
                            std::vector<CriterionAttack> attacks, const Labels& labels);

}  // namespace synthwatch
