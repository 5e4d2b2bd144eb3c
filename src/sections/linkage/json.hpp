#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/linkage.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(LinkageAttack, rate, confident_rate, guesses, attacker)
SYNTHWATCH_JSON_FORM(LinkageFigures, simulated, real_rows, release_rows, attacks, headline, p_value)

}  // namespace synthwatch
