#include <gmock/gmock.h>

#include "model/finding_kinds.hpp"
#include "report/html/parts.hpp"
#include "support/trial.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// An audit of 2,000 training rows in which only the direct checks have figures.
AuditResult result_with(Verdict verdict, std::vector<Finding> findings = {}) {
  return {.verdict = verdict,
          .findings = std::move(findings),
          .checks = {ChecksFigures()},
          .record = {.inputs = {{"train", "train.csv", "", 2000}}}};
}

Finding leak_of(FindingKind kind, const Estimate& size, Knowledge attacker = Knowledge::release) {
  return {.kind = kind, .attacker = attacker, .size = size};
}

TEST(Page, AStoredResultGivesTheSamePage) {
  const Trial trial(120);
  const AuditResult result = audit(trial.inputs(trial.leaking()), {.target = "event"});
  ASSERT_EQ(result.verdict, Verdict::leak_found);
  const std::string page = to_html(result);
  EXPECT_EQ(to_html(audit_from_json(to_json(result))), page);
  EXPECT_THAT(page, AllOf(HasSubstr("ROC curves"), HasSubstr("Risk by secret"), Not(HasSubstr("nonymous"))));
}

TEST(Page, TheFirstScreenCountsTheLargestLeakAndNamesTheLeastInformedAttacker) {
  const AuditResult result = result_with(
      Verdict::leak_found, {{.kind = FindingKind::epsilon},
                            leak_of(FindingKind::linkability, {0.2, 0.1, 0.3}, Knowledge::two_tables),
                            leak_of(FindingKind::inference, {0.1, 0.05, 0.2}, Knowledge::known_columns),
                            leak_of(FindingKind::copies, {0.05, 0.04, 0.06})});
  EXPECT_THAT(verdict_part(result).markup,
              AllOf(HasSubstr("About 400 of 2,000"), HasSubstr("\"20 in 100\""),
                    HasSubstr("<b>the release and two tables"),
                    HasSubstr("<b>the release alone</b> exposes about&nbsp;100.")));
}

TEST(Page, TheLeastInformedAttackerIsCreditedWithTheBestAttackOpenToThem) {
  AuditResult result =
      result_with(Verdict::leak_found, {leak_of(FindingKind::membership, {0.9, 0.8, 1}, Knowledge::labels),
                                        leak_of(FindingKind::copies, {0.05, 0.04, 0.06})});
  const AttackFigures nearest{.attacker = Knowledge::release,
                              .tpr_at_fpr = {{"0", {}}, {"0.001", {}}, {"0.01", {0.51, 0.4, 0.6}}}};
  result.membership.figures = MembershipFigures{.attacks = {{"dcr", {nearest}}}};
  EXPECT_THAT(verdict_part(result).markup, HasSubstr("<b>the release alone</b> exposes about&nbsp;1,000."));
}

TEST(Page, ALeakOfUncertainSizeNeverReadsAsNobody) {
  const AuditResult faint =
      result_with(Verdict::leak_found, {leak_of(FindingKind::membership, {0, 0, 0.02})});
  EXPECT_THAT(to_html(faint), AllOf(HasSubstr("Up to 40 of 2,000"), Not(HasSubstr("About 0"))));
  EXPECT_THAT(to_html(result_with(Verdict::leak_found, {{.kind = FindingKind::epsilon}})),
              HasSubstr("Not counted"));
}

TEST(Page, EachKindOfFindingGetsItsAdviceOnce) {
  for (const FindingKind kind : finding_kinds) {
    const Finding finding{.kind = kind};
    const std::string steps = advice_part(result_with(Verdict::leak_found, {finding, finding})).markup;
    const std::string advice = prose(topic_of(finding.kind).advice).markup;
    EXPECT_THAT(steps, HasSubstr(advice));
    EXPECT_EQ(steps.find(advice), steps.rfind(advice));
  }
}

TEST(Page, OnlyALeakInTheValuesIsBlamedOnTheGenerator) {
  const auto advice = [](FindingKind kind) {
    return advice_part(result_with(Verdict::leak_found, {{.kind = kind}})).markup;
  };
  EXPECT_THAT(advice(FindingKind::membership),
              AllOf(HasSubstr("differential privacy"), HasSubstr("a larger k helps little")));
  EXPECT_THAT(advice(FindingKind::identifiers), Not(HasSubstr("differential privacy")));
}

TEST(Page, NoTestReadsAsPassedIfTheAuditCouldNotClear) {
  EXPECT_THAT(to_html(result_with(Verdict::no_leak_found)), HasSubstr("no finding"));
  AuditResult limited = result_with(Verdict::inconclusive);
  limited.limits = {"Too few rows."};
  for (const AuditResult& result :
       {limited, result_with(Verdict::inconclusive, {{.kind = FindingKind::holdout}})}) {
    EXPECT_THAT(to_html(result), AllOf(HasSubstr("undecided"), HasSubstr("Unknown"),
                                       Not(HasSubstr("no finding")), Not(HasSubstr("None found"))));
  }
}

TEST(Page, AToleratedLeakDoesNotLookLikeACleanPass) {
  AuditResult result = result_with(Verdict::no_leak_found);
  result.tolerated = {leak_of(FindingKind::copies, {0.01, 0.005, 0.02})};
  EXPECT_THAT(to_html(result), AllOf(HasSubstr("banner qualified"), HasSubstr("About 20 of 2,000"),
                                     HasSubstr("leak tolerated"), Not(HasSubstr("None found"))));
}

TEST(Page, ASimulatedLinkageAndAnUnrefutedClaimAreNoPasses) {
  AuditResult result = result_with(Verdict::no_leak_found);
  result.linkage.figures = LinkageFigures{.simulated = true};
  result.epsilon.figures = EpsilonFigures();
  EXPECT_THAT(questions_part(result).markup, AllOf(HasSubstr("method only"), HasSubstr("not refuted")));
}

TEST(Page, ASkippedSectionIsListedWithItsReason) {
  AuditResult result = result_with(Verdict::no_leak_found);
  result.linkage.not_assessed = "No links were given.";
  result.largest_missed_leak = 0.015;
  EXPECT_THAT(reach_part(result).markup,
              AllOf(HasSubstr("<dt>Linkage</dt><dd>No links were given."), HasSubstr("1.5% of the members")));
}

}  // namespace
}  // namespace synthwatch
