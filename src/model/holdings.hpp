#pragma once

#include <string>

#include "synthwatch/result.hpp"

namespace synthwatch {

/// Completes "The attacker holds ..." for a reader. `describe(knowledge)` names only what sets attackers
/// apart. This adds what an attack of this kind takes for granted, which is mostly the record of the person
/// sought.
std::string holdings_of(Knowledge knowledge, FindingKind kind = FindingKind::membership);

}  // namespace synthwatch
