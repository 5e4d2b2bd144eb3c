#include "verdict/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

double people_in_training(const AuditRecord& record) {
  const auto train = std::ranges::find(record.inputs, "train", &InputRecord::role);
  return train == record.inputs.end() ? 0 : static_cast<double>(train->people());
}

/// "about 400 of the 2,000 people it was made from"
std::string head_count(const Estimate& size, const AuditRecord& record) {
  const double people = people_in_training(record);
  const std::string part = size.value == 1 ? "all"
                           : is_countable(size, people)
                               ? fmt::format("about {} of the", whole(size.value * people))
                               : fmt::format("up to {} of the", whole(std::ceil(size.high * people)));
  return fmt::format("{} {} people it was made from", part, whole(people));
}

std::string exposure_sentence(const AuditResult& result) {
  const std::optional<Finding> leak = counted_leak(result);
  if (!leak || !leak->size) return "It exposes people it was made from. How many could not be counted.";
  return fmt::format("It exposes {}.", head_count(*leak->size, result.record));
}

std::string tolerance_clause(const AuditResult& result) {
  return result.tolerated.empty() ? "" : " " + tolerance_sentence(result.record);
}

}  // namespace

std::string tolerated_share(const AuditRecord& record) {
  const auto limit = std::ranges::find(record.thresholds, "tolerate", &Threshold::name);
  // Unrounded, since somebody signs for it.
  return limit == record.thresholds.end() ? "0%" : fmt::format("{:g}%", 100 * limit->value);
}

std::string tolerance_sentence(const AuditRecord& record) {
  return fmt::format("Whoever ran the audit chose to tolerate a leak that exposes up to {} of the people.",
                     tolerated_share(record));
}

std::optional<Finding> counted_leak(const AuditResult& result) {
  std::vector<Finding> leaks = result.verdict == Verdict::leak_found ? result.findings : result.tolerated;
  std::erase_if(leaks, [](const Finding& finding) { return finding.kind == FindingKind::holdout; });
  sort_by_size(leaks);
  return leaks.empty() ? std::nullopt : std::optional(leaks.front());
}

VerdictWords verdict_words(const AuditResult& result) {
  if (result.verdict == Verdict::leak_found) {
    return {"Leak found: do not share this release", exposure_sentence(result),
            "Treat it as personal data. If it has already gone out, tell your data protection officer now." +
                doubt_clause(result) + tolerance_clause(result)};
  }
  if (result.verdict == Verdict::inconclusive) {
    constexpr const char* headline = "Inconclusive: do not share this release yet";
    if (result.tolerated.empty()) {
      return {headline, "This audit can neither clear the release nor show that it leaks.",
              "How many people it exposes is unknown, which is not the same as none."};
    }
    return {
        headline, exposure_sentence(result),
        "That leak is within the limit, but this audit cannot clear the release." + tolerance_clause(result)};
  }
  if (!result.tolerated.empty()) {
    return {"Leak found, within the tolerated " + tolerated_share(result.record), exposure_sentence(result),
            tolerance_sentence(result.record) + " Whether to share the release is your decision." +
                unattacked_clause(result)};
  }
  return {
      "No leak found", "No attack did clearly better on the people in the real table than on others.",
      fmt::format("An audit can show a leak, but never that there is none: these attacks could have missed "
                  "one that exposes {}. Whether to share the release is your decision.{}",
                  head_count({0, 0, result.largest_missed_leak.value_or(1)}, result.record),
                  unattacked_clause(result))};
}

std::string summary_of(const AuditResult& result) {
  const auto [headline, lead, remark] = verdict_words(result);
  if (result.verdict != Verdict::inconclusive) return fmt::format("{}. {} {}", headline, lead, remark);
  return fmt::format(
      "{}. {} {}", headline, lead,
      result.findings.empty() ? result.limits.at(0) : "The holdout or the reference is not fit for that.");
}

}  // namespace synthwatch
