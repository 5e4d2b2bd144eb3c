#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/utility.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(Agreement, release, holdout)
SYNTHWATCH_JSON_FORM(ModelFigures, score, auc)
SYNTHWATCH_JSON_FORM(PredictionFigures, target, metric, test_rows, trained_on_release, trained_on_real,
                     baseline, retained)
SYNTHWATCH_JSON_FORM(UtilityFigures, score, columns, pairs, pairs_compared, by_column, prediction)

}  // namespace synthwatch
