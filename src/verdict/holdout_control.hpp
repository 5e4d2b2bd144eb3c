#pragma once

#include "sections/case.hpp"
#include "sections/evidence.hpp"

namespace synthwatch {

/// Whether the holdout, and not the release, explains an outcome. The outcome is computed again with half the
/// training rows standing in for the release and the other half as members, where there is nothing to leak.
bool holdout_explains(const Case& audited, const Outcome& outcome,
                      const decltype(Comparison::compute)& compute);

}  // namespace synthwatch
