#include "verdict/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/wording.hpp"
#include "model/sizes.hpp"

namespace synthwatch {
namespace {

/// Harmless releases reach p-values above this now and then.
constexpr double marginal_p_value = 0.002;

/// A pass does not cover what the user kept from the attacks.
std::string unattacked_clause(const AuditResult& result) {
  std::vector<std::string> names;
  for (const ColumnRecord& column : result.record.columns) {
    if (column.type == "ignored") names.push_back(column.name);
  }
  if (names.empty()) return "";
  return fmt::format(" This does not cover {}, which the audit was told to ignore.", listed(names, 8));
}

/// Empty unless all the evidence is of a strength that harmless releases sometimes reach.
std::string doubt_clause(const AuditResult& result) {
  const auto is_marginal = [](const Finding& finding) {
    return finding.kind == FindingKind::holdout || finding.p_value.value_or(0) > marginal_p_value;
  };
  if (!std::ranges::all_of(result.findings, is_marginal)) return "";
  return " The evidence is not overwhelming: up to 1 in 20 harmless releases is accused like this. A new "
         "split and release would settle it.";
}

}  // namespace

std::string summary_of(const AuditResult& result) {
  if (result.verdict == Verdict::no_leak_found && !result.tolerated.empty()) {
    return "No leak found beyond the tolerated size. A leak within it was found, and is described below." +
           unattacked_clause(result);
  }
  if (result.verdict == Verdict::no_leak_found) {
    return fmt::format(
               "No leak found. No attack did clearly better on the people in the training table than on "
               "others. A "
               "leak that lets these attacks recognise more than {} of those people is unlikely to have been "
               "missed. An audit can show a leak, but never that there is none.",
               percent(result.largest_missed_leak.value_or(1))) +
           unattacked_clause(result);
  }
  if (result.verdict == Verdict::inconclusive) {
    return "Inconclusive: this audit can neither clear the release nor show that it leaks. " +
           (result.findings.empty() ? result.limits.at(0)
                                    : "The holdout or the reference is not fit for that.");
  }
  std::string opening =
      "Leak found: this release gives away people in the training table." + doubt_clause(result);
  const auto membership = std::ranges::find(result.findings, FindingKind::membership, &Finding::kind);
  if (membership == result.findings.end() || !result.membership.figures) return opening;
  const MembershipFigures& figures = *result.membership.figures;
  const Estimate picked = tpr_at_one_percent(*find_attack(figures, figures.headline));
  if (picked.low <= headline_fpr) return opening;
  return fmt::format("{} An attack picks out {} of them, while wrongly naming 1 in 100 other people.",
                     opening, percent(picked.value));
}

}  // namespace synthwatch
