#include <gmock/gmock.h>

#include "attacks/membership/view.hpp"
#include "base/random.hpp"
#include "explain/carriers.hpp"
#include "explain/suspects.hpp"
#include "generators/synthesise.hpp"
#include "model/advice.hpp"
#include "model/sizes.hpp"
#include "support/trial.hpp"

namespace synthwatch {
namespace {

using testing::HasSubstr;
using testing::UnorderedElementsAre;

/// `release` with these columns from `donors`, whose rows are shuffled together or column by column.
Frame with_columns_of(Frame release, const Frame& donors, const std::vector<std::string>& names,
                      bool together) {
  for (std::size_t column = 0; column < release.width(); ++column) {
    if (contains(names, release.field(column).name)) {
      release.columns[column].values =
          gather(donors.columns[column].values, Random(together ? 0 : column, "donors").sample(donors.rows));
    }
  }
  return release;
}

Frame in_new_order(const Frame& frame) {
  return take_rows(frame, Random(1, "order").sample(frame.rows));
}

Finding membership_leak(const AuditResult& result) {
  const auto found = std::ranges::find(result.findings, FindingKind::membership, &Finding::kind);
  return found == result.findings.end() ? Finding() : *found;
}

TEST(Cause, WholeRowsAreToldApart) {
  const Trial trial(300);
  const std::array releases{std::pair(Mechanism::copies, trial.train),
                            std::pair(Mechanism::near_copies, trial.leaking(0.05)),
                            std::pair(Mechanism::blends, synthesise(trial.train, {Method::smote, 5}, 1))};
  for (const auto& [mechanism, release] : releases) {
    const AuditResult result = audit(trial.inputs(in_new_order(release)));
    EXPECT_EQ(name_of(membership_leak(result).mechanism), name_of(mechanism));
    for (const Finding& finding : result.findings) {
      EXPECT_FALSE(finding.columns.empty()) << finding.message;
      EXPECT_FALSE(finding.cause.empty()) << finding.message;
    }
    EXPECT_LE(advice_for(result).size(), 3);
  }
}

TEST(Cause, ReusedValuesAreNamedAndGoWithTheirColumns) {
  const Trial trial(400);
  const AuditResult result =
      audit(trial.inputs(with_columns_of(trial.fresh, trial.train, {"weight_kg", "cholesterol"}, false)));
  const Finding leak = membership_leak(result);
  EXPECT_EQ(leak.mechanism, Mechanism::reused_values);
  EXPECT_THAT(leak.columns, UnorderedElementsAre("weight_kg", "cholesterol"));
  EXPECT_THAT(advice_for(result).front().text, HasSubstr("weight_kg"));
  const WhatIfFigures what_if = result.what_if.figures.value();
  EXPECT_TRUE(shows_a_leak(what_if.as_it_is));
  EXPECT_FALSE(shows_a_leak(what_if.without.figures.value()));
  EXPECT_FALSE(shows_a_leak(what_if.coarsened.figures.value()));
  EXPECT_EQ(result.verdict, Verdict::leak_found);
}

TEST(Cause, AFewColumnsThatStayTogetherAreNamed) {
  const Trial trial(400);
  const Frame release =
      with_columns_of(trial.fresh, trial.leaking(0.02), {"weight_kg", "cholesterol", "followup"}, true);
  const Finding leak = membership_leak(audit(trial.inputs(release)));
  EXPECT_EQ(leak.mechanism, Mechanism::few_columns);
  EXPECT_THAT(leak.columns, UnorderedElementsAre("weight_kg", "cholesterol", "followup"));
}

TEST(Cause, CoarseColumnsThatStayTogetherAreAllNamedAndOneRecordIsEnough) {
  const Trial trial(400);
  const AuditResult result = audit(trial.inputs(
      with_columns_of(trial.fresh, trial.train, {"age", "height_cm", "site", "systolic"}, true)));
  EXPECT_THAT(membership_leak(result).columns, UnorderedElementsAre("age", "height_cm", "site", "systolic"));
  EXPECT_GT(result.attackers.figures.value().whole_record.figures.value().picked_out.value, 0.9);
}

TEST(Cause, AFewExactCopiesAreCalledCopies) {
  const Trial trial(400);
  const Frame release = stack_rows(trial.fresh, take_rows(trial.train, first_indices(3)));
  EXPECT_EQ(audit(trial.inputs(in_new_order(release))).findings.at(0).mechanism, Mechanism::copies);
}

TEST(Cause, CoarseningLeavesNearCopiesInPlace) {
  const Trial trial(300);
  const AuditResult result = audit(trial.inputs(in_new_order(trial.leaking(0.02))));
  EXPECT_TRUE(shows_a_leak(result.what_if.figures.value().coarsened.figures.value()));
}

TEST(Cause, CopiesAreExplainedWithoutAHoldout) {
  const Trial trial(200);
  const AuditResult result = audit({to_table(trial.train), to_table(in_new_order(trial.train))});
  EXPECT_EQ(result.findings.at(0).mechanism, Mechanism::copies);
  EXPECT_THAT(result.findings.at(0).columns, testing::Contains("weight_kg"));
  EXPECT_THAT(result.what_if.not_assessed, HasSubstr("holdout"));
}

TEST(Cause, AFarSmallerFindingGetsNoStepUnlessItIsAnIdentifier) {
  const auto leak = [](FindingKind kind, Mechanism mechanism, double size) {
    return Finding{.kind = kind, .size = Estimate{size, size, size}, .mechanism = mechanism};
  };
  const AuditResult result{.verdict = Verdict::leak_found,
                           .findings = {leak(FindingKind::membership, Mechanism::reused_values, 0.7),
                                        leak(FindingKind::row_order, Mechanism::row_order, 0.5),
                                        leak(FindingKind::copies, Mechanism::near_copies, 0.01),
                                        leak(FindingKind::identifiers, Mechanism::identifiers, 0.005)}};
  const std::vector<Step> steps = advice_for(result);
  EXPECT_EQ(main_findings(result.findings).size(), 3);
  ASSERT_EQ(steps.size(), 3);
  EXPECT_THAT(steps[0].lead, HasSubstr("reuse"));
  EXPECT_THAT(steps[1].lead, HasSubstr("identifiers"));
}

TEST(Carriers, AnIndependentSampleSeldomHasAny) {
  // Each of 20 measures names a column 2% of the time, so 3 or more do 0.7% of the time.
  int named = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const Trial trial(150, seed);
    const AuditOptions options;
    const TypedTable train{trial.train, {trial.train.rows}};
    const TypedTable holdout{trial.holdout, {trial.holdout.rows}};
    const TypedTable release{trial.fresh, {trial.fresh.rows}};
    const Case audited = with_targets({options, train, release, &holdout});
    for (const auto measure : {reuse_by_column, counts_by_column})
      named += clear_carriers(measure(*audited.view, audited.labels)).empty() ? 0 : 1;
  }
  EXPECT_LT(named, 3);
}

TEST(Suspects, AreTheMembersAtTheHeadAndNeverSplitATie) {
  const Labels labels{{1, 0, 1, 1, 0, 0, 1, 0}, first_indices(8)};
  EXPECT_THAT(suspects_of(std::array{9.0, 1.0, 8.0, 7.0, 3.0, 3.0, 0.0, 2.0}, labels).members,
              testing::ElementsAre(0, 2, 3));
  EXPECT_EQ(suspects_of(std::vector(8, 1.0), labels).z, 0);
}

}  // namespace
}  // namespace synthwatch
