#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/distances.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(DistanceMetric, value, holdout, pass_mark, passes)
SYNTHWATCH_JSON_FORM(DistancesFigures, attacker, components, metrics)

}  // namespace synthwatch
