#include "sections/checks/section.hpp"

#include <fmt/format.h>

#include "sections/checks/direct_checks.hpp"
#include "sections/checks/fitness.hpp"

namespace synthwatch {
namespace {

Section<FitnessCheck> check_unseen(const Case& audited, const TypedTable* unseen, Option role,
                                   Evidence& evidence) {
  if (unseen == nullptr) return {.not_assessed = fmt::format("No {} was given.", role.name)};
  const Fitness fitness = check_fitness(audited.train, *unseen, std::string(role.name), audited.options.seed);
  if (fitness.fault) evidence.holdout_faults.push_back(*fitness.fault);
  return {fitness.figures};
}

}  // namespace

Assessed<ChecksFigures> assess_checks(const Case& audited) {
  return audited.persons.cohort != nullptr ? check_persons(audited) : check_table(audited);
}

Assessed<ChecksFigures> check_table(const Case& audited) {
  ChecksFigures figures{.near_copies = {.not_assessed = needs_holdout()}};
  Evidence evidence;
  figures.holdout = check_unseen(audited, audited.holdout, "holdout"_option, evidence);
  if (audited.repeats && figures.holdout.figures) {
    figures.holdout.figures->is_fit = false;
    const std::string remedy = is_offered("holdout"_option)
                                   ? " Give it to `synthwatch split` too, and generate again: a holdout that "
                                     "was drawn row by row clears nothing."
                                   : "";
    evidence.holdout_faults = {
        {.kind = FindingKind::holdout, .message = describe(*audited.repeats) + remedy}};
  }
  const bool holdout_is_fit = audited.holdout != nullptr && evidence.holdout_faults.empty();
  figures.copies = check_copies(audited, holdout_is_fit, evidence);
  figures.identifiers = check_identifiers(audited, holdout_is_fit, evidence);
  figures.row_order = check_row_order(audited, evidence);
  if (audited.holdout != nullptr) figures.near_copies = {check_near_copies(audited, evidence)};

  figures.reference = check_unseen(audited, audited.reference, "reference"_option, evidence);
  if (audited.holdout != nullptr && audited.reference != nullptr) {
    if (const auto fault = check_apart(*audited.holdout, *audited.reference))
      evidence.holdout_faults.push_back(*fault);
  }
  if (audited.data != nullptr) check_coverage(*audited.data, evidence);
  return {{figures}, evidence};
}

}  // namespace synthwatch
