#pragma once

#include "sections/criteria/json.hpp"
#include "synthwatch/results/inference.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(NeighbourErrors, members, non_members, members_from_real_rows)
SYNTHWATCH_JSON_FORM(FiveNeighbourTest, share_release_better, real_rows, columns)
SYNTHWATCH_JSON_FORM(InferenceFigures, attacker, members, non_members, worst_attack, worst, attacks, known,
                     commonest_value, constant, five_neighbours)

}  // namespace synthwatch
