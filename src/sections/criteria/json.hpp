#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/risk.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(Risk, attack, control, risk)

}  // namespace synthwatch
