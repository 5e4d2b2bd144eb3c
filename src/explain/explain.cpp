#include "explain/explain.hpp"

#include "explain/diagnosis.hpp"
#include "explain/what_if.hpp"
#include "measures/entropy.hpp"
#include "model/advice.hpp"
#include "model/finding_kinds.hpp"
#include "model/sizes.hpp"
#include "persons/profiles.hpp"
#include "sections/membership/scores.hpp"

namespace synthwatch {
namespace {

/// Where nearly every column carries a leak, the strongest few are named.
constexpr std::size_t most_columns_of_many = 6;

bool lies_in_rows(Mechanism mechanism) {
  return contains(
      std::array{Mechanism::copies, Mechanism::near_copies, Mechanism::blends, Mechanism::history},
      mechanism);
}

std::vector<std::string> as_the_user_names(const Case& audited, const std::vector<std::string>& columns) {
  return audited.persons.cohort != nullptr ? source_columns(*audited.persons.cohort, columns) : columns;
}

/// A check that finds a release row near a person cannot tell how it got there, and one that finds their
/// values cannot tell that the rest of their row came along. The other checks know.
bool takes_diagnosis(const Finding& leak, Mechanism diagnosed) {
  const bool keeps_columns_together = lies_in_rows(diagnosed) || diagnosed == Mechanism::few_columns;
  if (leak.mechanism == Mechanism::reused_values) return lies_in_rows(diagnosed);
  if (leak.mechanism == Mechanism::near_copies || leak.mechanism == Mechanism::few_columns)
    return keeps_columns_together;
  return leak.mechanism == Mechanism::unknown;
}

void explain_leak(const Case& audited, const Diagnosis& diagnosis, Finding& leak) {
  const std::vector<std::string> own = as_the_user_names(audited, leak.columns);
  leak.columns = own;
  if (leak.mechanism == Mechanism::unknown) leak.mechanism = traits_of(leak.kind).mechanism;
  if (takes_diagnosis(leak, diagnosis.mechanism)) {
    leak.mechanism = diagnosis.mechanism;
    if (!diagnosis.columns.empty()) leak.columns = diagnosis.columns;
  }
  if (leak.columns.empty() && lies_in_rows(leak.mechanism))
    leak.columns = as_the_user_names(audited, by_entropy(audited.targets));
  if (lies_in_rows(leak.mechanism) || leak.mechanism == Mechanism::fine_statistics)
    leak.columns.resize(std::min(leak.columns.size(), most_columns_of_many));
  leak.cause = cause_of(leak);
  if (leak.mechanism == Mechanism::unknown) leak.cause += " This audit could not tell how that arises.";
  // Its columns are the ones that are given away, as its section names them.
  if (leak.kind == FindingKind::inference) leak.columns = own;
}

}  // namespace

void explain(const Case& audited, AuditResult& result) {
  const std::vector<Finding> leaks = leaks_of(result);
  result.what_if.not_assessed =
      leaks.empty() ? "No leak was found." : "It needs all the membership attacks, and a fit holdout.";
  if (leaks.empty()) return;
  // With only some attacks, every leak would look like the one that they seek.
  const bool has_scores = result.membership.figures && runs_all_attacks(audited.options) &&
                          !has_kind(result.findings, FindingKind::holdout);
  const auto witnesses =
      has_scores ? witnesses_among(scores_of(audited), audited.labels) : std::vector<Witness>();
  const Diagnosis diagnosis = diagnose(audited, witnesses, has_kind(leaks, FindingKind::membership));
  for (std::vector<Finding>* findings : {&result.findings, &result.tolerated}) {
    for (Finding& finding : *findings) {
      if (finding.kind != FindingKind::holdout) explain_leak(audited, diagnosis, finding);
    }
  }
  const Finding largest = leaks_of(result).front();
  const bool has_own_columns = largest.kind != FindingKind::inference && !largest.columns.empty();
  if (has_scores)
    result.what_if = what_if(audited, witnesses, has_own_columns ? largest.columns : diagnosis.columns);
}

}  // namespace synthwatch
