#pragma once

#include <string>
#include <vector>

#include "attacks/membership/attacks.hpp"
#include "sections/case.hpp"
#include "sections/evidence.hpp"

// The attacker who knows only a person's `known` columns. It needs those, and a holdout.
namespace synthwatch {

/// The known columns as the user named them.
const std::vector<std::string>& known_names(const Case& audited);

/// A few quick attacks that see no other column, and no other candidate.
std::vector<ScoredAttack> attack_known_columns(const Case& audited);

/// For the permutation test: the other columns can drown a leak that lies in these.
Family known_column_comparisons(const Case& audited, const std::vector<ScoredAttack>& attacks);

}  // namespace synthwatch
