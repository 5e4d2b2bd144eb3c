#include "model/advice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "model/finding_kinds.hpp"
#include "model/mechanisms.hpp"
#include "model/sizes.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t most_steps = 3;
constexpr std::size_t most_named_columns = 6;

std::string with_columns(std::string_view text, const Finding& finding) {
  return fmt::format(fmt::runtime(text),
                     finding.columns.empty() ? "such values" : listed(finding.columns, most_named_columns));
}

Step change_the_generator(std::string_view reason) {
  return {"Change the generator",
          fmt::format("{}The known remedy is differential privacy that covers every step.", reason)};
}

Step step_for(const Finding& finding) {
  if (finding.kind == FindingKind::holdout) {
    return {"Make a fit holdout",
            "Divide the real table at random with `synthwatch split`, and generate again from its training "
            "part alone. If you did, the split was unlucky: give it another seed."};
  }
  if (finding.kind == FindingKind::epsilon) {
    return {"Withdraw the privacy claim",
            "Look for steps that read the real data without noise, such as finding ranges and categories."};
  }
  const MechanismTraits mechanism = traits_of(finding.mechanism);
  if (mechanism.step.empty()) return change_the_generator("");
  return {std::string(mechanism.step), with_columns(mechanism.how, finding)};
}

/// One step for each mechanism, the largest leak's first. Findings of one mechanism pool their columns.
std::vector<Step> steps_by_mechanism(std::vector<Finding> findings) {
  for (Finding& finding : findings) {
    if (finding.mechanism == Mechanism::unknown) finding.mechanism = traits_of(finding.kind).mechanism;
    // The columns of an inference are those given away, not those to change.
    if (finding.kind == FindingKind::inference) finding.columns.clear();
  }
  std::vector<Step> steps;
  for (auto first = findings.begin(); first != findings.end(); ++first) {
    for (auto other = first + 1; other != findings.end(); ++other) {
      if (other->mechanism != first->mechanism) continue;
      for (const std::string& column : other->columns) {
        if (!contains(first->columns, column)) first->columns.push_back(column);
      }
    }
    const Step step = step_for(*first);
    if (std::ranges::count(steps, step.lead, &Step::lead) == 0) steps.push_back(step);
  }
  return steps;
}

bool is_left_in_the_file(const Finding& leak) {
  return leak.kind == FindingKind::identifiers || leak.mechanism == Mechanism::stray_rows;
}

bool is_left(const Section<Remainder>& remainder) {
  return remainder.figures && shows_a_leak(*remainder.figures);
}

std::vector<Step> steps_after_leak(const AuditResult& result) {
  std::vector<Finding> leaks = main_findings(result.findings);
  if (leaks.empty()) return {};
  // No change of generator removes what was left in the file, so that comes straight after the largest leak.
  std::stable_partition(leaks.begin() + 1, leaks.end(), is_left_in_the_file);
  std::vector<Step> steps = steps_by_mechanism(leaks);
  const Mechanism first = leaks.front().mechanism;
  const std::optional<WhatIfFigures>& what_if = result.what_if.figures;
  const bool lies_in_columns = first == Mechanism::reused_values || first == Mechanism::few_columns;
  // The first step bands reused values, and takes away columns that stay together.
  if (lies_in_columns && what_if &&
      is_left(first == Mechanism::reused_values ? what_if->coarsened : what_if->without)) {
    steps.insert(std::ranges::any_of(leaks, is_left_in_the_file) ? steps.end() : steps.begin() + 1,
                 change_the_generator("Step 1 alone leaves a leak. "));
  }
  steps.resize(std::min(steps.size(), most_steps - 1));
  steps.push_back({"Generate again, and audit the new release",
                   "`synthwatch assess` compares settings for both risk and usefulness."});
  return steps;
}

std::vector<Step> steps_after_doubt(const AuditResult& result) {
  std::vector<Step> steps = steps_by_mechanism(result.findings);
  steps.resize(std::min<std::size_t>(steps.size(), 1));
  if (!result.limits.empty())
    steps.push_back({"Complete the audit", fmt::format("{}", fmt::join(result.limits, " "))});
  steps.push_back({"Audit again", "Until an audit finds no leak, treat the release as personal data."});
  return steps;
}

std::vector<Step> steps_after_pass(const AuditResult& result) {
  std::vector<Step> steps;
  if (!result.tolerated.empty())
    steps.push_back({"Record who accepts the leak, and why", "The people whom it exposes are real."});
  steps.push_back({"Weigh what was not searched for",
                   "Set it against how sensitive the data is and who will receive it."});
  steps.push_back(
      {"If you share it, share this very file",
       "Keep this report for your records. Audit each new release, even from the same generator."});
  return steps;
}

}  // namespace

std::vector<Finding> main_findings(std::span<const Finding> findings) {
  constexpr double least_part = 0.1;
  std::vector<Finding> kept;
  std::ranges::copy_if(findings, std::back_inserter(kept), [&](const Finding& finding) {
    const std::optional<Estimate>& largest = findings.front().size;
    return !finding.size || !largest || finding.size->value >= least_part * largest->value ||
           is_left_in_the_file(finding);
  });
  return kept;
}

std::vector<Step> advice_for(const AuditResult& result) {
  if (result.verdict == Verdict::leak_found) return steps_after_leak(result);
  return result.verdict == Verdict::inconclusive ? steps_after_doubt(result) : steps_after_pass(result);
}

std::string cause_of(const Finding& finding) {
  if (!finding.cause.empty()) return finding.cause;
  const MechanismTraits mechanism = traits_of(finding.mechanism);
  if (mechanism.cause.empty()) return fmt::format("{}.", topic_of(finding.kind).meaning);
  if (finding.columns.empty() || mechanism.where.empty()) return std::string(mechanism.cause);
  return fmt::format("{} {}", mechanism.cause, with_columns(mechanism.where, finding));
}

}  // namespace synthwatch
