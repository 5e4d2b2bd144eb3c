#pragma once

#include <string>
#include <vector>

#include "explain/suspects.hpp"
#include "sections/case.hpp"

namespace synthwatch {

/// Attacks the release again without these columns, and with them coarsened. The attacker's records change in
/// the same way.
Section<WhatIfFigures> what_if(const Case& audited, const std::vector<Witness>& witnesses,
                               const std::vector<std::string>& columns);

}  // namespace synthwatch
