#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/checks.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(Reappearance, train_rows, train_share, holdout_share, twin_share)
SYNTHWATCH_JSON_FORM(NearCopies, members, non_members)
SYNTHWATCH_JSON_FORM(IdentifierCheck, is_counter, values, leaks)
SYNTHWATCH_JSON_FORM(RowOrderCheck, follows_training_table, aligned, chance)
SYNTHWATCH_JSON_FORM(FitnessCheck, is_fit, auc, shared_rows, expected_shared_rows, shared_persons,
                     shifted_columns)
SYNTHWATCH_JSON_FORM(ChecksFigures, copies, near_copies, identifiers, row_order, holdout, reference)

}  // namespace synthwatch
