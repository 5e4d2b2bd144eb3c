#pragma once

#include "sections/criteria/json.hpp"
#include "synthwatch/results/singling_out.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(SinglingOutFigures, attacker, members, non_members, worst_attack, worst, attacks,
                     conditions, table_size)

}  // namespace synthwatch
