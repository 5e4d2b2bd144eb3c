#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/epsilon.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(EpsilonFigures, attacker, claimed_epsilon, claimed_delta, refuted, lower_bound,
                     confidence, ceiling, attack, names_members, persons, guesses, right_guesses, chance,
                     claimed_unit)

}  // namespace synthwatch
