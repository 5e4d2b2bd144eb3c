#pragma once

#include "model/result_json.hpp"
#include "sections/checks/json.hpp"
#include "sections/utility/json.hpp"
#include "synthwatch/assess.hpp"
#include "synthwatch/benchmark.hpp"

// The studies' results in JSON. A job's outcome takes the same form as its part of the result.
namespace synthwatch {

SYNTHWATCH_JSON_FORM(AssessedCell, error, verdict, findings, tolerated, limits, attack, auc, risk, utility,
                     unfit_splits)
SYNTHWATCH_JSON_FORM(EpsilonGame, claimed_epsilon, claimed_delta, refuted, lower_bound, confidence, ceiling,
                     attack, choosing_runs, measuring_runs, alarms_with, alarms_without)
SYNTHWATCH_JSON_FORM(AssessedSetting, name, generator, k, verdict, reason, auc, risk, utility, epsilon,
                     repeats, confirmation)
SYNTHWATCH_JSON_FORM(AssessedRelease, cleared, summary, file, findings, tolerated, limits, checks, utility)
SYNTHWATCH_JSON_FORM(AssessResult, format, recommended, summary, release, failures, settings, record)

SYNTHWATCH_JSON_FORM(BenchmarkCase, generator, error, membership_leak, holdout_is_fit, members, non_members,
                     inputs, attacks)
SYNTHWATCH_JSON_FORM(Standing, cases, mean, standard_deviation, mean_rank, first_share)
SYNTHWATCH_JSON_FORM(Ranking, cases, attacks)
SYNTHWATCH_JSON_FORM(BenchmarkResult, format, version, seed, command, failures, overall, leaking,
                     by_generator, cases)

}  // namespace synthwatch
