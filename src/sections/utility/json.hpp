#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/utility.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(Agreement, release, holdout)
SYNTHWATCH_JSON_FORM(ModelFigures, score, auc)
SYNTHWATCH_JSON_FORM(PredictionFigures, target, metric, test_rows, trained_on_release, trained_on_real,
                     baseline, retained)
SYNTHWATCH_JSON_FORM(DetectionFigures, release, holdout)
SYNTHWATCH_JSON_FORM(BrokenRule, rule, release, holdout)
SYNTHWATCH_JSON_FORM(RuleFigures, found, release, holdout, broken)
SYNTHWATCH_JSON_FORM(ComparedBin, name, real, release)
SYNTHWATCH_JSON_FORM(BinnedComparison, column, condition, bins)
SYNTHWATCH_JSON_FORM(LinkedUtility, rows_per_person, across_tables, structure_across_tables)
SYNTHWATCH_JSON_FORM(UtilityFigures, score, structure, columns, pairs, pairs_compared, by_column, prediction,
                     detection, rules, linked, comparisons)

}  // namespace synthwatch
