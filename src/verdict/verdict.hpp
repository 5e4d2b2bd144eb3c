#pragma once

#include "model/finding_kinds.hpp"
#include "sections/case.hpp"
#include "sections/evidence.hpp"

namespace synthwatch {

/// With fewer members or non-members than this, no release is cleared.
inline constexpr std::size_t fewest_to_clear = 100;

/// Sets the result's verdict, summary, findings and limits.
void decide(const Case& audited, Evidence evidence, AuditResult& result);

}  // namespace synthwatch
