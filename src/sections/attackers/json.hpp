#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/attackers.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(Rung, attack, picked_out, precision)
SYNTHWATCH_JSON_FORM(IdentityDisclosure, risk, control, at_most, threshold)
SYNTHWATCH_JSON_FORM(PopulationFigures, size, member_share, least_precision_of_surest, identity_disclosure)
SYNTHWATCH_JSON_FORM(AttackersFigures, known, known_columns, whole_record, candidates, population)

}  // namespace synthwatch
