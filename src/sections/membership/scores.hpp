#pragma once

#include <string>
#include <vector>

#include "attacks/membership/attacks.hpp"
#include "sections/case.hpp"
#include "sections/membership/label_free.hpp"

namespace synthwatch {

/// The attack that learns from all the others, out of fold.
inline constexpr const char* combined_attack = "combined";

/// Whether the options leave none of the usual attacks out.
bool runs_all_attacks(const AuditOptions& options);

/// Gives the rows their roles, and runs the membership attacks that the options ask for: once, whichever
/// section asks first. It needs a holdout. Those that could not run come last.
const std::vector<ScoredAttack>& scores_of(const Case& audited);

/// The label-free attacks that pass the filter, on rows or on persons.
PersonScores run_chosen(const Case& audited, const AttackFilter& is_wanted, bool with_clues);

/// One of those attacks, with no more work than it needs. It has no scores if it cannot run.
ScoredAttack score_alone(const Case& audited, const std::string& attack);

}  // namespace synthwatch
