#pragma once

#include "model/json_forms.hpp"
#include "synthwatch/results/membership.hpp"

namespace synthwatch {

SYNTHWATCH_JSON_FORM(AttackFigures, attacker, auc, tpr_at_fpr, epsilon, roc_tpr, columns)
SYNTHWATCH_JSON_FORM(ScoreHistogram, members, non_members)
SYNTHWATCH_JSON_FORM(GroupRisk, group, members, auc, tpr)
SYNTHWATCH_JSON_FORM(Exposure, precision, share_named, people_named, outliers, worst_subgroup,
                     subgroups_searched)
SYNTHWATCH_JSON_FORM(MembershipFigures, members, non_members, reference, headline, best_without_labels,
                     exposure, attacks, roc_fpr, histogram)

}  // namespace synthwatch
