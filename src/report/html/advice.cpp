#include <algorithm>

#include "model/finding_kinds.hpp"
#include "report/html/parts.hpp"

namespace synthwatch {
namespace {

Html advice_step(std::string_view lead, std::string_view text) {
  return html("<li><b>{}.</b> {}</li>\n", lead, prose(text));
}

/// One step for each kind of finding, largest first.
Html steps_by_finding(const std::vector<Finding>& findings) {
  Html steps;
  for (const Finding& finding : findings) {
    if (&finding != &*std::ranges::find(findings, finding.kind, &Finding::kind)) continue;
    steps += advice_step(topic_of(finding.kind).meaning, topic_of(finding.kind).advice);
  }
  return steps;
}

Html steps_after_leak(const AuditResult& result) {
  Html steps = advice_step("Do not share this release",
                           "If it has already gone out, tell your data protection officer now.");
  if (std::ranges::any_of(result.findings,
                          [](const Finding& f) { return topic_of(f.kind).blames_generator; })) {
    steps +=
        advice_step("Change how it is generated",
                    "The known remedy is differential privacy that covers every step. If the generator "
                    "builds each row from a real one (SMOTE, Simulant, Avatar), a larger k helps little.");
  }
  return steps + steps_by_finding(result.findings) +
         advice_step("Audit the new release",
                     "`synthwatch assess` compares settings for both risk and usefulness.");
}

Html steps_after_doubt(const AuditResult& result) {
  Html steps = advice_step("Hold the release back", "Treat it as personal data until an audit clears it.") +
               steps_by_finding(result.findings);
  for (const std::string& limit : result.limits) steps += advice_step("Complete the audit", limit);
  return steps + advice_step("Audit again", "Only “no leak found” clears a release.");
}

Html steps_after_pass(const AuditResult& result) {
  Html steps;
  if (!result.tolerated.empty()) {
    steps = advice_step("Record who accepts the leak, and why",
                        "It is described below. The people whom it exposes are real.");
  }
  return steps +
         html(
             "<li><b>Weigh what was not tested.</b> Set <a href=\"#reach\">the limits of this audit</a> "
             "against how sensitive the data is and who will receive it.</li>\n") +
         advice_step("If you share it, share this very file",
                     "Keep this report with it. Audit each new release, even from the same generator.");
}

}  // namespace

Html advice_part(const AuditResult& result) {
  if (result.verdict == Verdict::leak_found) return steps_after_leak(result);
  return result.verdict == Verdict::inconclusive ? steps_after_doubt(result) : steps_after_pass(result);
}

}  // namespace synthwatch
