#pragma once

#include <string>

#include "sections/case.hpp"
#include "sections/evidence.hpp"

namespace synthwatch {

/// Looks for what comparing the members' rate with the holdout's cannot show: a handful of people who are
/// copied, nearly copied or given away by a rare value, and a generator that has seen the holdout.
/// `has_exact_copies` says that whole rows are already a finding, so that they are not reported again.
void check_beyond_rates(const Case& audited, bool holdout_is_fit, bool has_exact_copies, Evidence& evidence);

/// The limit for a `sign` that the generator has seen the holdout. A difference between members and
/// non-members is still evidence then, but the lack of one is none.
std::string seen_holdout(const std::string& sign);

}  // namespace synthwatch
