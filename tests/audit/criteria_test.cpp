#include <gmock/gmock.h>

#include "base/random.hpp"
#include "sections/all_section.hpp"
#include "sections/criteria/criterion.hpp"
#include "support/trial.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

using testing::HasSubstr;

constexpr std::array criterion_kinds{FindingKind::singling_out, FindingKind::linkability,
                                     FindingKind::inference};

AuditResult audit_criteria(const AuditInputs& inputs, AuditOptions options = {}, std::size_t threads = 0) {
  options.only = {"singling_out", "linkability", "inference"};
  return audit(inputs, options, {.threads = threads});
}

std::array<CriterionFigures, 3> three_criteria(const AuditResult& result) {
  return {result.singling_out.figures.value(), result.linkability.figures.value(),
          result.inference.figures.value()};
}

Risk risk_named(const CriterionFigures& figures, const std::string& name) {
  return figures.attacks
      .at(std::ranges::find(figures.attacks, name, &Named<Risk>::value_type::first) - figures.attacks.begin())
      .second;
}

using Draw = std::function<double(Random&)>;

/// Three independent tables of independent columns. The release is a copy of the training table if asked.
AuditInputs drawn_inputs(const Named<Draw>& columns, std::size_t rows, bool is_copy) {
  const auto table = [&](std::uint64_t index) {
    Random random(7, "criteria", index);
    return Table{.columns = tabulate(columns.size(), [&](std::size_t i) {
                   return number_column(columns[i].first, tabulate(rows, [&](std::size_t) {
                                          return columns[i].second(random);
                                        }));
                 })};
  };
  return {table(0), table(is_copy ? 0 : 1), table(2)};
}

AuditResult audit_secret(const Draw& secret, bool is_copy) {
  const AuditInputs inputs =
      drawn_inputs({{"a", &Random::normal}, {"b", &Random::normal}, {"secret", secret}}, 500, is_copy);
  return audit(inputs, {.only = {"inference"}, .secret = {"secret"}});
}

TEST(Criteria, ACopyIsFoundByEachWithAHighRiskAndFiniteIntervalsAtAnySplit) {
  for (const std::size_t holdout : {900, 100}) {
    const Trial trial(900, holdout, 1);
    const AuditResult result = audit_criteria(trial.inputs(trial.train));
    for (const FindingKind kind : criterion_kinds) EXPECT_TRUE(has_finding(result, kind)) << name_of(kind);
    for (const Finding& finding : result.findings)
      EXPECT_GT(finding.size.value().low, 0.4) << finding.message;
    for (const CriterionFigures& figures : three_criteria(result)) {
      EXPECT_GT(figures.worst.risk.value().low, 0.4) << figures.worst_attack;
      for (const auto& [name, risk] : figures.attacks) {
        for (const Estimate& e : {risk.attack, risk.control.value(), risk.risk.value()})
          EXPECT_TRUE(0 <= e.low && e.low <= e.value && e.value <= e.high && e.high <= 1) << name;
      }
    }
  }
}

TEST(Criteria, ANoisyCopyIsLinkedAndInferredFrom) {
  const Trial trial(500);
  const AuditResult result = audit_criteria(trial.inputs(trial.leaking(0.2)));
  EXPECT_TRUE(has_finding(result, FindingKind::linkability));
  EXPECT_TRUE(has_finding(result, FindingKind::inference));
}

TEST(Criteria, AQuarterOfTheRowsCopiedIsFoundByEachAtAboutThatSize) {
  const Trial trial(800);
  const Frame release =
      stack_rows(take_rows(trial.train, first_indices(200)), take_rows(trial.fresh, first_indices(600)));
  const AuditResult result = audit_criteria(trial.inputs(release));
  for (const FindingKind kind : criterion_kinds) EXPECT_TRUE(has_finding(result, kind)) << name_of(kind);
  for (const Finding& finding : result.findings)
    EXPECT_NEAR(finding.size.value().value, 0.25, 0.12) << finding.message;
}

TEST(Criteria, IndependentSamplesShowNoRiskAtUnequalSplits) {
  int accused = 0;
  int risky = 0;
  for (std::uint64_t seed = 0; seed < 16; ++seed) {
    const Trial trial(seed % 2 == 0 ? 350 : 450, seed % 2 == 0 ? 150 : 50, seed);
    const AuditResult result = audit_criteria(trial.inputs(trial.fresh), {.seed = seed});
    accused += result.findings.empty() ? 0 : 1;
    for (const CriterionFigures& figures : three_criteria(result))
      risky += figures.worst.risk.value().low > 0 ? 1 : 0;
  }
  // More than 3 of 16 at 3%, or more than 5 of 48 at 2.5%, each have a chance of about 0.001.
  EXPECT_LE(accused, 3);
  EXPECT_LE(risky, 5);
}

TEST(Criteria, OutcomesDoNotDependOnWhoIsAMemberAndEachCanBeComputedAgain) {
  const Trial trial(210, 90, 1);
  const AuditOptions options;
  const TypedTable train{trial.train};
  const TypedTable holdout{trial.holdout};
  const TypedTable release{trial.leaking()};
  const Case audited =
      with_targets({.options = options, .train = train, .release = release, .holdout = &holdout});
  Case swapped{options, holdout, release, &train, nullptr, nullptr, audited.targets, audited.labels};
  for (std::uint8_t& is_member : swapped.labels.is_member) is_member ^= 1;
  const auto check = [&](const auto& assess) {
    const Family family = assess(audited).evidence.families.at(0);
    for (const Comparison& comparison : family)
      EXPECT_EQ(comparison.compute(swapped), comparison.outcome.values) << comparison.outcome.name;
  };
  check(assess_inference);
  check(assess_linkability);
  check(assess_singling_out);
}

TEST(Criteria, AgainstAHugeReleaseFewerTargetsAreSearchedAndTheRestCountForNeitherSide) {
  const AuditOptions options;
  const TypedTable release{.features = {.rows = 1'000'000}};
  const Labels labels{tabulate(40'000, [](std::size_t i) { return static_cast<std::uint8_t>(i % 2); }),
                      first_indices(40'000)};
  const Case audited{options, release, release, &release, nullptr, nullptr, {.rows = 40'000}, labels};
  const Labels searched = searched_targets(audited).labels;
  ASSERT_EQ(searched.size(), 10'000U);
  const Outcome members_hit{"hit", {searched.is_member.begin(), searched.is_member.end()}};
  const Comparison comparison =
      criterion_evidence(audited, FindingKind::inference, Knowledge::release, {{members_hit}}, searched)
          .families.at(0)
          .at(0);
  EXPECT_NEAR(outcome_z(comparison.outcome, labels), outcome_z(members_hit, searched), 0.01);
  EXPECT_EQ(comparison.finding().size.value().value, 1);
}

TEST(Criteria, WithoutAHoldoutThereAreFiguresAndNoFindings) {
  const Trial trial(200);
  const AuditResult result = audit_criteria({to_table(trial.train), to_table(trial.train)});
  EXPECT_TRUE(result.findings.empty());
  for (const CriterionFigures& figures : three_criteria(result)) {
    EXPECT_GT(figures.worst.attack.value, 0.9);
    EXPECT_FALSE(figures.worst.control || figures.worst.risk);
  }
  EXPECT_THAT(to_html(result), HasSubstr("no control"));
}

TEST(Criteria, RepeatingEachPersonsRowDoesNotNarrowTheIntervals) {
  const Trial trial(200);
  const auto audit_repeated = [&](std::size_t times) {
    AuditInputs inputs = trial.inputs(trial.fresh);
    const Indices rows = tabulate(200 * times, [](std::size_t i) { return i % 200; });
    for (Table* table : {&inputs.train, &inputs.holdout.value()}) {
      const std::size_t first = table == &inputs.train ? 0 : 200;
      table->columns.push_back(number_column(
          "person", tabulate(200, [&](std::size_t i) { return static_cast<double>(first + i); })));
      *table = take_rows(*table, rows);
    }
    return three_criteria(audit_criteria(inputs, {.columns = {.by = "person"}}));
  };
  const auto once = audit_repeated(1);
  const auto repeated = audit_repeated(4);
  for (std::size_t i = 0; i < once.size(); ++i) {
    for (const auto& [name, risk] : once[i].attacks)
      EXPECT_NEAR(risk_named(repeated[i], name).attack.high, risk.attack.high, 1e-9) << name;
  }
}

TEST(Criteria, NegativeSecretsAreNotAllGuessedRight) {
  const Draw debt = [](Random& random) { return -1000 * random.uniform(); };
  EXPECT_LT(audit_secret(debt, false).inference.figures.value().worst.attack.value, 0.1);
  EXPECT_GT(audit_secret(debt, true).inference.figures.value().worst.risk.value().low, 0.95);
}

TEST(Criteria, YearsAreNotAllWithinFivePercentOfEachOther) {
  const Draw year = [](Random& random) { return static_cast<double>(1940 + random.below(60)); };
  EXPECT_LT(audit_secret(year, false).inference.figures.value().worst.attack.value, 0.15);
  EXPECT_TRUE(has_finding(audit_secret(year, true), FindingKind::inference));
}

TEST(Criteria, AMissingValueInASecretMatchesOnlyAMissingValue) {
  const Draw patchy = [](Random& random) { return random.uniform() < 0.3 ? missing : random.uniform(); };
  const AuditResult fresh = audit_secret(patchy, false);
  // Both are missing 9% of the time, and numbers are close 2.5% of the time.
  EXPECT_NEAR(fresh.inference.figures.value().worst.attack.value, 0.115, 0.05);
  EXPECT_TRUE(fresh.findings.empty());
  EXPECT_EQ(audit_secret(patchy, true).inference.figures.value().worst.attack.value, 1);
}

TEST(Criteria, ASecretWithOneDominantValueIsNoDisclosure) {
  const Draw rare = [](Random& random) { return random.uniform() < 0.03 ? 1.0 : 0.0; };
  const AuditResult fresh = audit_secret(rare, false);
  EXPECT_GT(fresh.inference.figures.value().worst.attack.value, 0.9);
  EXPECT_GT(fresh.inference.figures.value().commonest_value.at(0).second, 0.95);
  EXPECT_TRUE(fresh.findings.empty());
  // A copy does give away the few who differ, and the finding counts no more than that.
  const std::vector<Finding> findings = audit_secret(rare, true).findings;
  const auto of_secret = std::ranges::find(findings, std::vector<std::string>{"secret"}, &Finding::columns);
  ASSERT_NE(of_secret, findings.end());
  EXPECT_LT(of_secret->size.value().value, 0.1);
  EXPECT_FALSE(audit_secret([](Random&) { return 1.0; }, true).inference.figures);
}

TEST(Criteria, TwoSecretsAreTriedApartAndTogetherAndNeitherHelpsWithTheOther) {
  const Draw coin = [](Random& random) { return static_cast<double>(random.below(2)); };
  const AuditInputs inputs = drawn_inputs(
      {{"age (v1)", &Random::normal}, {"a == `b`", &Random::normal}, {"x", coin}, {"y", coin}}, 400, true);
  const AuditResult result = audit_criteria(inputs, {.secret = {"y", "x"}});
  const InferenceFigures figures = result.inference.figures.value();
  EXPECT_THAT(figures.known, testing::ElementsAre("age (v1)", "a == `b`"));
  EXPECT_EQ(figures.attacks.size(), 3U);
  EXPECT_NEAR(risk_named(figures, "x").control.value().value, 0.5, 0.08);
  EXPECT_NEAR(risk_named(figures, "(all secrets at once)").control.value().value, 0.25, 0.08);
  EXPECT_EQ(risk_named(figures, "(all secrets at once)").attack.value, 1);
  EXPECT_THAT(result.linkability.figures.value().splits.at(0).second.second, testing::ElementsAre("x", "y"));
}

TEST(Criteria, ColumnNamesAreOnlyNames) {
  const auto audit_named = [](const std::string& first, const std::string& second) {
    const AuditInputs inputs = drawn_inputs({{first, &Random::normal}, {second, &Random::normal}}, 200, true);
    return three_criteria(audit_criteria(inputs, {.known = {first}}));
  };
  const auto plain = audit_named("a", "b");
  const auto odd = audit_named("age (v1)", "{0} & class-1");
  for (std::size_t i = 0; i < plain.size(); ++i)
    EXPECT_EQ(odd[i].worst.risk.value().low, plain[i].worst.risk.value().low);
  EXPECT_EQ(odd[2].worst_attack, "{0} & class-1");
}

TEST(Criteria, AColumnCannotBeBothKnownAndSecret) {
  const Trial trial(30);
  EXPECT_THAT(
      [&] {
        audit_criteria(trial.inputs(trial.fresh), {.known = {"age", "sex"}, .secret = {"age"}});
      },
      testing::ThrowsMessage<Error>(HasSubstr("'age' is in both")));
}

TEST(Criteria, AHandfulOfConditionsGivesAWideIntervalAndNoneIsNotAssessed) {
  const Draw coin = [](Random& random) { return static_cast<double>(random.below(2)); };
  AuditInputs inputs = drawn_inputs({{"x", coin}, {"y", coin}}, 200, false);
  EXPECT_THAT(audit_criteria(inputs).singling_out.not_assessed, HasSubstr("No condition"));
  inputs.synthetic.columns[0] = number_column(
      "x", tabulate(200, [](std::size_t row) { return row == 0 ? 2.0 : static_cast<double>(row % 2); }));
  const SinglingOutFigures figures = audit_criteria(inputs).singling_out.figures.value();
  EXPECT_EQ(figures.conditions.at(0).second, 2U);
  EXPECT_GT(risk_named(figures, "conditions on 1 column").risk.value().high, 0.5);
}

TEST(Criteria, OneColumnLeavesOnlySinglingOut) {
  const AuditResult result = audit_criteria(drawn_inputs({{"x", &Random::normal}}, 200, true));
  EXPECT_TRUE(has_finding(result, FindingKind::singling_out));
  EXPECT_THAT(result.inference.not_assessed, HasSubstr("needs"));
  EXPECT_THAT(result.linkability.not_assessed, HasSubstr("needs"));
}

TEST(Criteria, TheWorstOfTwoHundredColumnsAllowsForTheSearch) {
  const Named<Draw> columns = tabulate(200, [](std::size_t i) {
    return std::pair<std::string, Draw>("c" + std::to_string(i), &Random::uniform);
  });
  const AuditResult result = audit_criteria(drawn_inputs(columns, 200, false));
  const InferenceFigures figures = result.inference.figures.value();
  EXPECT_TRUE(result.findings.empty());
  EXPECT_EQ(figures.attacks.size(), 200U);
  EXPECT_EQ(figures.worst.risk.value().low, 0);
  EXPECT_GT(figures.worst.risk.value().high, risk_named(figures, figures.worst_attack).risk.value().high);
}

TEST(Criteria, FiveNeighboursFavourMembersOnlyInALeakingRelease) {
  const Trial trial(500);
  const auto test_of = [&](const Frame& release) {
    return audit(trial.inputs(release), {.only = {"inference"}})
        .inference.figures.value()
        .five_neighbours.value();
  };
  const auto members_gain = [](const FiveNeighbourTest& test) {
    double gain = 0;
    for (const auto& [name, errors] : test.columns) gain += errors.non_members.value - errors.members.value;
    return gain / static_cast<double>(test.columns.size());
  };
  const FiveNeighbourTest leaking = test_of(trial.leaking());
  EXPECT_GT(leaking.share_release_better, 0.9);
  EXPECT_GT(members_gain(leaking), 0.05);
  EXPECT_NEAR(members_gain(test_of(trial.fresh)), 0, 0.02);
}

TEST(Criteria, FiguresAreTheSameOnAnyThreadsAndSurviveJson) {
  const Trial trial(300);
  const AuditInputs inputs = trial.inputs(trial.leaking());
  const std::string json = to_json(audit_criteria(inputs, {}, 1));
  EXPECT_EQ(to_json(audit_criteria(inputs, {}, 3)), json);
  EXPECT_EQ(to_json(audit_from_json(json)), json);
}

}  // namespace
}  // namespace synthwatch
