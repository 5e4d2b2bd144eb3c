#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/reconstruction.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(GuessScore, hits, precision, recall, near_hits, near_precision, near_recall)
SYNTHWATCH_JSON_FORM(ReconstructionAttack, attacker, guesses, hits, precision, recall, near_hits,
                     near_precision, near_recall, control, hits_at_80_percent)
SYNTHWATCH_JSON_FORM(ReconstructionFigures, attacks, release_rows, real_rows, is_oversampled, near_twin_share,
                     rows_per_seed, blended_columns, searched_share)

}  // namespace synthwatch
