#include <gmock/gmock.h>

#include "model/holdings.hpp"
#include "model/named.hpp"
#include "report/html/fitting.hpp"
#include "report/html/parts.hpp"
#include "report/studies/release_files.hpp"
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
          .record = {.inputs = {{"train", "train.csv", "", 2000}, {"holdout", "holdout.csv", "", 900}}}};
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

std::string answer_under(const AuditResult& result, std::string_view label) {
  return value_named(front_page_of(result).answers, label);
}

TEST(Page, OnlyTheLargestLeakIsCountedInPeople) {
  const AuditResult result = result_with(
      Verdict::leak_found, {{.kind = FindingKind::epsilon},
                            leak_of(FindingKind::linkability, {0.2, 0.1, 0.3}, Knowledge::two_tables),
                            leak_of(FindingKind::inference, {0.17, 0.05, 0.2}, Knowledge::known_columns),
                            leak_of(FindingKind::copies, {0.06, 0.04, 0.07})});
  EXPECT_THAT(to_html(result), AllOf(HasSubstr("about 400 of the 2,000 people"), HasSubstr("\"20 in 100\"")));
  EXPECT_THAT(to_text(result),
              AllOf(HasSubstr("about 400 of the 2,000"), Not(HasSubstr("340")), Not(HasSubstr("120"))));
  EXPECT_THAT(answer_under(result, "Attackers"), HasSubstr("to recognise it exposes 6% (copies)."));
  EXPECT_THAT(answer_under(result, "To whom"), HasSubstr("two tables"));
}

TEST(Page, AnAttackerWhoNeedsThePersonsRecordIsSaidToHoldIt) {
  for (const Knowledge knowledge : {Knowledge::release, Knowledge::reference, Knowledge::candidates,
                                    Knowledge::labels, Knowledge::generator, Knowledge::known_columns}) {
    EXPECT_THAT(holdings_of(knowledge), HasSubstr("record"));
  }
  EXPECT_THAT(holdings_of(Knowledge::release, FindingKind::reconstruction), HasSubstr("no real record"));
}

TEST(Page, TheLeastInformedAttackerIsCreditedWithTheBestAttackOpenToThem) {
  AuditResult result =
      result_with(Verdict::leak_found, {leak_of(FindingKind::membership, {0.9, 0.8, 1}, Knowledge::labels),
                                        leak_of(FindingKind::copies, {0.05, 0.04, 0.06})});
  const AttackFigures nearest{.attacker = Knowledge::release,
                              .tpr_at_fpr = {{"0", {}}, {"0.001", {}}, {"0.01", {0.51, 0.4, 0.6}}}};
  result.membership.figures = MembershipFigures{.attacks = {{"dcr", {nearest}}}};
  EXPECT_THAT(answer_under(result, "Attackers"), HasSubstr("the person's whole record exposes 50%"));
}

TEST(Page, TheLadderAndThePopulationStandOnPageOne) {
  AuditResult result = result_with(Verdict::leak_found,
                                   {leak_of(FindingKind::membership, {0.7, 0.6, 0.8}, Knowledge::labels)});
  result.attackers.figures = AttackersFigures{
      .known = {"age", "sex"},
      .known_columns = {Rung{.picked_out = {0.02, 0, 0.04}}},
      .whole_record = {Rung{.picked_out = {0.3, 0.2, 0.4}}},
      .candidates = {Rung{.picked_out = {0.7, 0.6, 0.8}, .precision = Estimate{0.41, 0.3, 0.5}}},
      .population = {PopulationFigures{.member_share = 0.01,
                                       .identity_disclosure = {IdentityDisclosure{{0.125, 0.1, 0.15}}}}}};
  result.findings.push_back(leak_of(FindingKind::singling_out, {0.37, 0.3, 0.4}));
  const std::string ladder = answer_under(result, "Attackers");
  EXPECT_THAT(lines_of_answer(ladder),
              testing::ElementsAre(AllOf(HasSubstr("lower bounds"), HasSubstr("1 in 100")),
                                   "2% by knowing only a person's age and sex", HasSubstr("30% by"),
                                   HasSubstr("70% by")));
  EXPECT_THAT(to_text(result),
              AllOf(HasSubstr("  - 30% by"), Not(HasSubstr("37%")), Not(HasSubstr("higher"))));
  EXPECT_THAT(to_html(result), HasSubstr("<li>30% by"));
  result.findings[0].size = {0.78, 0.7, 0.8};
  EXPECT_THAT(answer_under(result, "To whom"), HasSubstr("wrongly name more outsiders"));
  result.findings[0].kind = FindingKind::copies;
  EXPECT_THAT(answer_under(result, "To whom"), HasSubstr("another harm (copies)"));
  EXPECT_THAT(answer_under(result, "Population"),
              AllOf(HasSubstr("41%"), HasSubstr("0.125"), HasSubstr("0.09")));
  EXPECT_THAT(sections_part(result).markup, testing::StartsWith("<section id=\"attackers\">"));
}

TEST(Page, ALeakOfUncertainSizeNeverReadsAsNobody) {
  const AuditResult faint =
      result_with(Verdict::leak_found, {leak_of(FindingKind::membership, {0, 0, 0.02})});
  EXPECT_THAT(to_html(faint), AllOf(HasSubstr("up to 40 of the 2,000"), Not(HasSubstr("about 0"))));
  EXPECT_THAT(to_html(result_with(Verdict::leak_found, {{.kind = FindingKind::epsilon}})),
              HasSubstr("could not be counted"));
}

TEST(Page, TheCauseTheStepsAndWhatWouldBeLeftComeFirst) {
  Finding leak = leak_of(FindingKind::membership, {0.7, 0.6, 0.8});
  leak.mechanism = Mechanism::reused_values;
  leak.columns = {"weight", "days"};
  AuditResult result = result_with(Verdict::leak_found, {leak});
  result.what_if.figures = WhatIfFigures{
      leak.columns, {{0.66, 0.6, 0.7}}, {Remainder{{0, 0, 0.02}}}, {Remainder{{0.05, 0.03, 0.07}}}, 10};
  EXPECT_EQ(answer_under(result, "Why"), cause_of(leak));
  result.findings.push_back(leak);
  result.findings.push_back({.kind = FindingKind::row_order, .mechanism = Mechanism::row_order});
  EXPECT_EQ(answer_under(result, "Second cause"), cause_of(result.findings.back()));
  result.what_if.figures->without.figures->auc = {0.6, 0.55, 0.65};
  EXPECT_THAT(answer_under(result, "What if"),
              HasSubstr("Without weight and days, it would still leak (at most 2% of the people)."));
  result.what_if.figures->without.figures->auc = {};
  EXPECT_THAT(answer_under(result, "What if"),
              AllOf(HasSubstr("days, a quick test sees no leak"), Not(HasSubstr("66%")),
                    HasSubstr("With them coarsened to 10 bands, it would still leak (5%)."),
                    HasSubstr("clear nothing")));
  EXPECT_THAT(reach_part(result).markup, HasSubstr("66%"));
  result.what_if.figures->columns = {"weight"};
  EXPECT_THAT(answer_under(result, "What if"), HasSubstr("With it coarsened"));
  for (const Step& step : advice_for(result)) {
    for (const std::string& form : {to_text(result), to_html(result), to_json(result)})
      EXPECT_THAT(form, HasSubstr(step.lead));
  }
}

/// 'smoker' has the highest risk, and 'weight' the widest gap.
InferenceFigures two_secrets() {
  const Risk smoker{{0.83, 0.81, 0.85}, Estimate{0.79, 0.77, 0.81}, Estimate{0.19, 0.1, 0.3}};
  const Risk weight{{0.26, 0.24, 0.28}, Estimate{0.17, 0.15, 0.19}, Estimate{0.11, 0.08, 0.14}};
  InferenceFigures figures{.commonest_value = {{"smoker", 0.7}, {"weight", 0.1}}};
  figures.attacks = {{"smoker", smoker}, {"weight", weight}};
  figures.worst_attack = "smoker";
  figures.worst = smoker;
  return figures;
}

TEST(Page, APassPrintsNoRateOfSuccess) {
  AuditResult result = result_with(Verdict::no_leak_found);
  result.inference.figures = two_secrets();
  result.checks.figures->copies = {.train_rows = 1660, .train_share = {0.83, 0.8, 0.9}};
  const std::string sections = sections_part(result).markup;
  EXPECT_THAT(sections, AllOf(HasSubstr("83%"), Not(HasSubstr("<details open"))));
  EXPECT_THAT(sections.substr(0, sections.find("<details")) + to_text(result), Not(HasSubstr("83%")));
}

TEST(Page, ASectionNamesTheColumnOfItsFindingFirst) {
  AuditResult result = result_with(
      Verdict::leak_found, {{.kind = FindingKind::inference, .message = "A secret such as 'weight'."}});
  result.inference.figures = two_secrets();
  const std::string sections = sections_part(result).markup;
  EXPECT_THAT(sections, testing::StartsWith("<section id=\"inference\">"));
  EXPECT_THAT(sections.substr(0, sections.find("<svg")),
              AllOf(HasSubstr("weight"), Not(HasSubstr("smoker"))));
  EXPECT_LT(sections.find(">weight</text>"), sections.find(">smoker</text>"));
}

TEST(Page, EveryBuiltInAttackHasALineAndASource) {
  AuditResult result = result_with(Verdict::no_leak_found);
  auto& attacks = result.membership.figures.emplace().attacks;
  for (const std::string& name : attack_names()) attacks.push_back({name, {AttackFigures()}});
  const std::string list = attacks_part(result).markup;
  for (const auto& [name, attack] : attacks) EXPECT_THAT(list, HasSubstr("<code>" + name + "</code>"));
  EXPECT_THAT(list, AllOf(HasSubstr("Synth-MIA"), HasSubstr("Our own"), Not(HasSubstr("custom"))));
  attacks.push_back({"mine", {AttackFigures()}});
  EXPECT_THAT(attacks_part(result).markup, HasSubstr("<code>mine</code> a custom attack"));
}

TEST(Page, TheTableOfRulesFollowsTheVerdict) {
  const auto table = [](const AuditResult& result) { return guidance_part(front_page_of(result)).markup; };
  EXPECT_THAT(table(result_with(Verdict::no_leak_found)),
              AllOf(HasSubstr("No leak was found"), Not(HasSubstr("leak found"))));
  EXPECT_THAT(table(result_with(Verdict::inconclusive)), HasSubstr("supports no determination"));
  EXPECT_THAT(
      table(result_with(Verdict::leak_found, {{.kind = FindingKind::membership}})),
      AllOf(HasSubstr("Membership</span> <span class=\"tag leak_found\">"), Not(HasSubstr("No leak was"))));
}

TEST(Page, ATextIsCutBetweenCharactersAndKeptInFull) {
  EXPECT_EQ(shortened("患者患者", 5), "患者…");
  std::string purpose(5000, 'x');
  std::string author = "A. Jansen";
  const Fit fit = fit_to_one_sheet(std::vector<FittedText>{{"Purpose", &purpose}, {"Author", &author}}, 3);
  EXPECT_EQ(fit.cut_texts, (Named<std::string>{{"Purpose", std::string(5000, 'x')}}));
  EXPECT_THAT(purpose, testing::EndsWith("(in full in the annex)"));
  EXPECT_EQ(author, "A. Jansen");
}

TEST(Page, TheUsersTextsGiveWayFirstAndFindingsLoseWholeSentences) {
  std::string finding = "These estimates clear nothing.";
  for (int i = 0; i < 12; ++i) finding += " It exposes 5.5% of the people in it.";
  bool was_cut = false;
  for (int other_lines = 0; other_lines < 50; ++other_lines) {
    std::string title(300, 'x');
    std::string purpose(3000, 'x');
    std::string answer = finding;
    const Fit fit = fit_to_one_sheet(std::vector<FittedText>{{"Title", &title, Prominence::title},
                                                             {"Purpose", &purpose, Prominence::particular},
                                                             {"What if", &answer}},
                                     other_lines + 10);
    if (answer == finding) continue;
    was_cut = true;
    EXPECT_EQ(fit.density, 4);
    EXPECT_LT(purpose.size(), 60U);
    EXPECT_LT(title.size(), 90U);
    EXPECT_THAT(answer, AllOf(HasSubstr("clear nothing"), testing::EndsWith(". (in full in the annex)")));
  }
  EXPECT_TRUE(was_cut);
}

TEST(Page, AGroupThatIsClearlyWorseOffIsNamed) {
  for (const Verdict verdict : {Verdict::leak_found, Verdict::no_leak_found}) {
    AuditResult result = result_with(verdict);
    (verdict == Verdict::leak_found ? result.findings : result.tolerated)
        .push_back(leak_of(FindingKind::copies, {0.15, 0.1, 0.2}));
    const AttackFigures attack{.auc = {0.57, 0.53, 0.61},
                               .tpr_at_fpr = {{"0.01", {}}, {"0.1", {0.24, 0.2, 0.3}}}};
    MembershipFigures& figures = result.membership.figures.emplace();
    figures.attacks = {{"dcr", {attack}}};
    figures.headline = "dcr";
    std::optional<GroupRisk>& worst = figures.exposure.figures.emplace().worst_subgroup;
    worst = GroupRisk{"diagnosis = HIV", 57, {1, 0.76, 1}, {1, 0.25, 1}};
    EXPECT_THAT(
        answer_under(result, "Worst hit"),
        AllOf(HasSubstr("diagnosis = HIV"), HasSubstr("100% of them, against 24%"), Not(HasSubstr("57"))));
    worst = GroupRisk{"sex = f", 200, {0.65, 0.5, 0.8}, {0.4, 0.2, 0.6}};
    EXPECT_THAT(to_text(result), Not(HasSubstr("sex = f")));
  }
}

TEST(Page, ADoubtThatBecameAFindingLeavesTheOtherTestsStanding) {
  Finding names = leak_of(FindingKind::identifiers, {0.01, 0.005, 0.02});
  names.message = "The release repeats the real 'name' of 5 persons (1.3%), far more than chance explains.";
  AuditResult result = result_with(Verdict::leak_found, {names});
  result.limits = {"The release repeats the real 'name' of 5 persons (1.3%). So few may be namesakes."};
  EXPECT_THAT(to_text(result), AllOf(Not(HasSubstr("More may leak")), Not(HasSubstr("Undecided"))));
  result.tolerated.swap(result.findings);
  result.verdict = Verdict::inconclusive;
  EXPECT_THAT(to_html(result), AllOf(HasSubstr("about 20 of the 2,000"), Not(HasSubstr("is unknown"))));
}

TEST(Page, AnAssessedFileIsNamedWithItsScoresAndWhatCouldHaveBeenMissed) {
  AssessResult result{
      .recommended = "mine",
      .settings = {{.name = "mine", .utility = 0.58, .repeats = {{.risk = Estimate{0.02, 0, 0.05}}}}},
      .record = {.inputs = {{"real", "real.csv", "", 800}}, .thresholds = {{"tolerate", 0.025, "user"}}},
      .release = AssessedRelease{.cleared = true,
                                 .file = InputRecord{"synthetic", "the release", "", 800},
                                 .utility = {UtilityFigures{.score = 1}}}};
  name_release(result, "out/final.csv");
  const FrontPage page = front_page_of(result);
  EXPECT_THAT(page.subject, testing::EndsWith("to make final.csv"));
  EXPECT_THAT(page.words.remark, HasSubstr("missed a leak that exposes up to 4%"));
  EXPECT_THAT(value_named(page.answers, "Usefulness"),
              AllOf(HasSubstr("The file scores 1.00"), HasSubstr("average 0.58")));
  for (const FindingKind kind : {FindingKind::linkage, FindingKind::reconstruction, FindingKind::epsilon})
    EXPECT_EQ(page.tests.at(kind), TestResult::not_tested);
  result.settings[0].k = 5;
  result.settings[0].repeats[0].tolerated = {leak_of(FindingKind::copies, {0.01, 0, 0.02})};
  EXPECT_EQ(front_page_of(result).tests.at(FindingKind::linkage), TestResult::no_finding);
  EXPECT_EQ(front_page_of(result).words.headline, "Leak found, within the tolerated 2.5%");
}

TEST(Page, NoTestReadsAsPassedIfTheAuditCouldNotClear) {
  EXPECT_THAT(to_html(result_with(Verdict::no_leak_found)), HasSubstr("no finding"));
  AuditResult limited = result_with(Verdict::inconclusive);
  limited.limits = {"Too few rows."};
  for (const AuditResult& result :
       {limited, result_with(Verdict::inconclusive, {{.kind = FindingKind::holdout}})}) {
    EXPECT_THAT(to_html(result), AllOf(HasSubstr("undecided"), HasSubstr("is unknown"),
                                       Not(HasSubstr("no finding")), Not(HasSubstr("No attack did"))));
  }
}

TEST(Page, ALimitBringsNoSecondCountAfterALeak) {
  AuditResult result = result_with(Verdict::leak_found, {leak_of(FindingKind::values, {0.2, 0.1, 0.3})});
  result.limits = {"The release repeats the rare cells of 3 people. Give a holdout."};
  EXPECT_THAT(to_text(result), AllOf(HasSubstr("More may leak"), Not(HasSubstr("3 people"))));
  EXPECT_THAT(reach_part(result).markup, HasSubstr("3 people"));
}

TEST(Page, AToleratedLeakDoesNotLookLikeACleanPass) {
  AuditResult result = result_with(Verdict::no_leak_found);
  result.tolerated = {leak_of(FindingKind::copies, {0.01, 0.005, 0.02})};
  result.record.thresholds = {{"tolerate", 0.125, "user"}};
  EXPECT_THAT(summary_of(result), AllOf(testing::StartsWith("Leak found, within the tolerated 12.5%."),
                                        HasSubstr("up to 12.5% of the people")));
  EXPECT_THAT(to_html(result), AllOf(HasSubstr("banner qualified"), HasSubstr("about 20 of the 2,000"),
                                     HasSubstr("leak tolerated"), Not(HasSubstr("No attack did"))));
}

TEST(Page, ASimulatedLinkageAndAnUnrefutedClaimAreNoPasses) {
  AuditResult result = result_with(Verdict::no_leak_found);
  result.linkage.figures = LinkageFigures{.simulated = true};
  result.epsilon.figures = EpsilonFigures();
  EXPECT_THAT(to_html(result), AllOf(HasSubstr("method only"), HasSubstr("not refuted")));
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
