#pragma once

#include "sections/criteria/json.hpp"
#include "synthwatch/results/linkability.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(ColumnSplit, first, second)
SYNTHWATCH_JSON_FORM(LinkabilityFigures, attacker, members, non_members, worst_attack, worst, attacks, splits)

}  // namespace synthwatch
