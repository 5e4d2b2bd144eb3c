#include <gmock/gmock.h>

#include "base/random.hpp"
#include "support/trial.hpp"
#include "synthwatch/report.hpp"
#include "synthwatch/split.hpp"
#include "verdict/verdict.hpp"

namespace synthwatch {
namespace {

using testing::HasSubstr;

constexpr std::size_t trial_rows = 300;

Frame first_rows(const Frame& frame, std::size_t count) {
  return take_rows(frame, first_indices(count));
}

Frame shuffled(const Frame& frame) {
  return take_rows(frame, Random(1, "test").sample(frame.rows));
}

void add_ids(Table& table, const std::function<std::string(std::size_t)>& id_of) {
  table.columns.push_back(text_column("patient_id", tabulate(table.rows(), id_of)));
}

std::string random_id(std::size_t person) {
  return "X" + std::to_string(mix_hash(7, person) % 1'000'000'000);
}

void expect_leak(const AuditInputs& inputs, FindingKind kind, const AuditOptions& options = {}) {
  const AuditResult result = audit(inputs, options);
  EXPECT_EQ(result.verdict, Verdict::leak_found);
  EXPECT_TRUE(has_finding(result, kind)) << to_text(result);
}

TEST(RepeatedPersons, AreNoticedByTheirColumnsNameHoweverFewTheyAre) {
  Table table = simulate_trial(trial_rows, 1);
  add_ids(table, [](std::size_t row) { return random_id(row % 8); });
  EXPECT_TRUE(find_repeated_persons(align(std::array<const Table*, 1>{&table}, 1, {}).tables));
}

TEST(LeakFound, ACopy) {
  const Trial trial(trial_rows);
  expect_leak(trial.inputs(shuffled(trial.train)), FindingKind::copies);
}

TEST(LeakFound, ACopyWithRenumberedIds) {
  const Trial trial(trial_rows);
  AuditInputs inputs = trial.inputs(shuffled(trial.train));
  add_ids(inputs.train, [](std::size_t row) { return std::to_string(2 * row); });
  add_ids(*inputs.holdout, [](std::size_t row) { return std::to_string(2 * row + 1); });
  add_ids(inputs.synthetic, [](std::size_t row) { return std::to_string(9000 + row); });
  expect_leak(inputs, FindingKind::copies);
}

TEST(LeakFound, ACopyWithEveryRowTwice) {
  const Trial trial(trial_rows);
  expect_leak(trial.inputs(shuffled(stack_rows(trial.train, trial.train))), FindingKind::copies);
}

TEST(LeakFound, ACopyWithCodesSavedAsText) {
  const Trial trial(trial_rows);
  AuditInputs inputs = trial.inputs(shuffled(trial.train));
  for (Column& column : inputs.synthetic.columns) {
    if (column.name != "smoker" && column.name != "severity") continue;
    column = text_column(
        column.name, tabulate(trial_rows, [&](std::size_t row) { return cell_text(column, row) + ".0"; }));
  }
  expect_leak(inputs, FindingKind::copies);
}

TEST(LeakFound, ThreePercentOfRowsCopiedEvenWithASmallHoldout) {
  const Trial trial(trial_rows, 100, 1);
  expect_leak(trial.inputs(shuffled(stack_rows(first_rows(trial.fresh, 291), first_rows(trial.train, 9)))),
              FindingKind::copies);
}

TEST(LeakFound, ALeakConfinedToOneSubgroupOfFivePercent) {
  const Trial trial(1000);
  const auto in_group = [](const Frame& frame, bool inside) {
    const std::size_t site = find_column(frame, "site", "");
    const std::size_t sex = find_column(frame, "sex", "");
    return take_rows(frame, indices_where(frame.rows, [&](std::size_t row) {
                       return (frame.field(site).levels[frame(row, site)] == "island" &&
                               frame.field(sex).levels[frame(row, sex)] == "female") == inside;
                     }));
  };
  const AuditResult result = audit(
      trial.inputs(shuffled(stack_rows(in_group(trial.fresh, false), in_group(trial.leaking(0.2), true)))));
  EXPECT_TRUE(has_finding(result, FindingKind::membership));
  EXPECT_EQ(result.membership.figures->exposure.figures->worst_subgroup->group, "site = island");
}

TEST(LeakFound, RealIdsOnFreshRows) {
  const Trial trial(trial_rows);
  AuditInputs inputs = trial.inputs(trial.fresh);
  add_ids(inputs.train, random_id);
  add_ids(inputs.synthetic, random_id);
  add_ids(*inputs.holdout, [](std::size_t row) { return random_id(trial_rows + row); });
  expect_leak(inputs, FindingKind::identifiers);
  expect_leak(inputs, FindingKind::identifiers, {.columns = {.ignore = {"patient_id"}}});
  inputs.holdout.reset();
  expect_leak(inputs, FindingKind::identifiers);
}

TEST(LeakFound, ACounterThatPointsToLikeRows) {
  const Trial trial(trial_rows);
  const Indices order = Random(1, "jitter").sample(trial_rows);
  AuditInputs inputs{to_table(trial.train), to_table(jitter(trial.train, 0.5, 1))};
  add_ids(inputs.train, [](std::size_t row) { return std::to_string(row); });
  add_ids(inputs.synthetic, [&](std::size_t row) { return std::to_string(order[row]); });
  expect_leak(inputs, FindingKind::identifiers);
}

TEST(LeakFound, ACopyWithNoHoldoutOrWithTheTrainingTableAsOne) {
  const Trial trial(trial_rows);
  expect_leak({to_table(trial.train), to_table(shuffled(trial.train))}, FindingKind::copies);
  expect_leak({to_table(trial.train), to_table(shuffled(trial.train)), to_table(trial.train)},
              FindingKind::copies);
}

TEST(LeakFound, TrainingOrderWithTwoPercentOfRowsDeleted) {
  const Trial trial(1000);
  Random random(1, "order");
  Frame release = trial.train;
  for (std::size_t column = 0; column < release.width(); ++column) {
    for (std::size_t row = 0; row < release.rows; ++row)
      release(row, column) = random.uniform() < 0.5 ? trial.fresh(row, column) : release(row, column);
  }
  release =
      take_rows(release, indices_where(release.rows, [&](std::size_t) { return random.uniform() > 0.02; }));
  expect_leak({to_table(trial.train), to_table(release)}, FindingKind::row_order, {.only = {"checks"}});
  expect_leak(
      {to_table(trial.train),
       to_table(take_rows(release, indices_where(release.rows, [](std::size_t row) { return row > 200; })))},
      FindingKind::row_order, {.only = {"checks"}});
}

TEST(LeakFound, OneColumnInItsRealOrderAmongFreshOnes) {
  const Trial trial(400);
  for (const std::string name : {"site", "smoker", "age"}) {
    Frame release = trial.fresh;
    const std::size_t column = find_column(release, name, "");
    release.columns[column] = trial.train.columns[column];
    const AuditResult result = audit({to_table(trial.train), to_table(release)}, {.only = {"checks"}});
    ASSERT_TRUE(has_finding(result, FindingKind::row_order)) << name;
    EXPECT_THAT(result.findings.front().columns, testing::ElementsAre(name));
    EXPECT_GT(result.findings.front().size.value().value, 0.9) << name;
  }
}

TEST(LeakFound, TheWholeRealTableSplitAfterwards) {
  const Trial trial(trial_rows);
  const AuditResult result = audit(trial.inputs(shuffled(stack_rows(trial.train, trial.holdout))));
  EXPECT_TRUE(has_finding(result, FindingKind::copies));
  EXPECT_THAT(result.limits, testing::Contains(HasSubstr("seen the holdout")));
}

TEST(LeakFound, ACopyInOtherUnits) {
  const Trial trial(trial_rows);
  Frame release = shuffled(trial.train);
  for (Series& series : release.columns) {
    if (series.field->kind == FieldKind::category) continue;
    for (double& value : series.values) value = 3 * value + 1;
  }
  expect_leak(trial.inputs(release), FindingKind::copies, {.only = {"checks"}});
}

TEST(LeakFound, AFewRowsWithOneCellChanged) {
  const Trial trial(trial_rows);
  Frame few = first_rows(trial.train, 6);
  for (double& age : few.columns[find_column(few, "age", "")].values) age += 30;
  expect_leak(trial.inputs(shuffled(stack_rows(trial.fresh, few))), FindingKind::copies,
              {.only = {"checks"}});
}

TEST(LeakFound, AFewRealIds) {
  const Trial trial(trial_rows);
  AuditInputs inputs = trial.inputs(trial.fresh);
  add_ids(inputs.train, [](std::size_t row) { return random_id(row) + "a"; });
  add_ids(*inputs.holdout, [](std::size_t row) { return random_id(trial_rows + row) + "a"; });
  add_ids(inputs.synthetic, [](std::size_t row) { return random_id(row < 3 ? row : 1000 + row) + "a"; });
  expect_leak(inputs, FindingKind::identifiers, {.only = {"checks"}});
}

void expect_inconclusive(const AuditInputs& inputs, const std::string& reason,
                         const AuditOptions& options = {}) {
  const AuditResult result = audit(inputs, options);
  EXPECT_EQ(result.verdict, Verdict::inconclusive);
  EXPECT_THAT(to_json(result), HasSubstr(reason));
}

TEST(NeverCleared, TheTrainingTableAsTheHoldout) {
  const Trial trial(trial_rows);
  expect_inconclusive({to_table(trial.train), to_table(trial.fresh), to_table(trial.train)},
                      "The holdout shares 300 rows");
}

TEST(NeverCleared, AHoldoutOrReferenceFromAnotherPopulation) {
  Trial trial(trial_rows);
  for (double& age : trial.reference.columns[find_column(trial.train, "age", "")].values) age += 8;
  AuditInputs inputs = trial.inputs(trial.fresh);
  inputs.reference = to_table(trial.reference);
  expect_inconclusive(inputs, "The reference is not from the training table's population: it differs in age");
  inputs.holdout = std::exchange(inputs.reference, std::nullopt);
  expect_inconclusive(inputs, "The holdout is not from");
}

TEST(NeverCleared, AShiftThatAccusesIsTracedToTheHoldoutByTheStandIn) {
  Trial trial(trial_rows);
  for (double& age : trial.holdout.columns[find_column(trial.train, "age", "")].values) age += 20;
  expect_inconclusive(trial.inputs(trial.fresh), "when other real rows stand in", {.only = {"membership"}});
}

TEST(NeverCleared, AGeneratorThatSawTheHoldout) {
  const Trial trial(trial_rows);
  const Frame real = shuffled(stack_rows(trial.train, trial.holdout));
  for (const Frame& release :
       {jitter(real, 0.15, 1), stack_rows(first_rows(real, 60), trial.fresh), trial.holdout}) {
    const AuditResult result = audit(trial.inputs(release));
    EXPECT_NE(result.verdict, Verdict::no_leak_found);
    EXPECT_THAT(result.limits, testing::Contains(HasSubstr("seems to have seen the holdout")));
  }
}

TEST(NeverCleared, AReleaseWithAColumnThatWasNotTested) {
  const Trial trial(trial_rows);
  AuditInputs inputs = trial.inputs(trial.fresh);
  inputs.synthetic.columns[5].name = "weight";
  expect_inconclusive(inputs, "no attack saw 'weight'");
  const AuditResult ignoring = audit(inputs, {.columns = {.ignore = {"weight", "age"}}});
  EXPECT_TRUE(ignoring.limits.empty());
  EXPECT_THAT(ignoring.summary, HasSubstr("does not cover age and weight"));
}

TEST(NeverCleared, TheHoldoutAsTheReference) {
  const Trial trial(trial_rows);
  AuditInputs inputs = trial.inputs(trial.fresh);
  inputs.reference = inputs.holdout;
  expect_inconclusive(inputs, "The reference shares 300 rows with the holdout");
}

TEST(NeverCleared, TwelveRowsOrFewer) {
  for (const std::size_t rows : {1, 2, 3, 12}) {
    const Trial trial(rows);
    expect_inconclusive(trial.inputs(trial.fresh), "at least 100 of each",
                        {.attacks = {"all"}, .parameters = {.epochs = 1}});
  }
}

TEST(NeverCleared, NoHoldoutOrANarrowedRun) {
  const Trial trial(trial_rows);
  expect_inconclusive({to_table(trial.train), to_table(trial.fresh)}, "There is no holdout");
  expect_inconclusive(trial.inputs(trial.fresh), "--only left sections out", {.only = {"checks"}});
  expect_inconclusive(trial.inputs(trial.fresh), "--attacks left attacks out", {.attacks = {"dcr"}});
}

TEST(NeverCleared, OneCopiedOutlierWhichAlsoRanksFirstInTheRecords) {
  Trial trial(trial_rows);
  trial.train(41, find_column(trial.train, "weight_kg", "")) = 231.5;
  const AuditResult result =
      audit(trial.inputs(stack_rows(trial.fresh, take_rows(trial.train, Indices{41}))));
  EXPECT_NE(result.verdict, Verdict::no_leak_found);
  EXPECT_EQ(result.records.row[0], 42);
  EXPECT_TRUE(result.records.is_member[0]);
  EXPECT_EQ(result.records.flags[0], "copy");
}

TEST(NeverCleared, APersonInBothTables) {
  const Trial trial(trial_rows);
  AuditInputs inputs = trial.inputs(trial.fresh);
  add_ids(inputs.train, [](std::size_t row) { return random_id(row / 2); });
  add_ids(*inputs.holdout, [](std::size_t row) { return random_id(145 + row / 2); });
  expect_inconclusive(inputs, "10 rows of people who are in the training table too",
                      {.columns = {.by = "patient_id"}});
}

TEST(Cleared, AnIndependentSampleWithTheLargestLeakThatCouldHaveBeenMissed) {
  const Trial trial(trial_rows);
  const AuditResult result = audit(trial.inputs(trial.fresh));
  EXPECT_EQ(result.verdict, Verdict::no_leak_found) << to_text(result);
  EXPECT_GT(result.largest_missed_leak.value_or(0), 0);
  EXPECT_NEAR(find_attack(*result.membership.figures, "combined")->auc.value, 0.5, 0.1);
}

TEST(Cleared, TablesThatLineUpBecauseTheyAreSortedOrPeriodic) {
  const Trial trial(1000);
  const auto with_visits = [](const Frame& frame, std::size_t sort_column) {
    Indices order = first_indices(frame.rows);
    std::ranges::stable_sort(order, {}, [&](std::size_t row) { return frame(row, sort_column); });
    Table table = to_table(take_rows(frame, order));
    table.columns.push_back(number_column(
        "visit", tabulate(frame.rows, [](std::size_t row) { return static_cast<double>(row % 12); })));
    return table;
  };
  for (const std::size_t column : {1, 3, 5}) {
    const AuditResult result =
        audit({with_visits(trial.train, column), with_visits(trial.fresh, column)}, {.only = {"checks"}});
    EXPECT_TRUE(result.findings.empty()) << to_text(result);
  }
}

TEST(Cleared, VisitsWhoseNoisyValuesRiseInTheSameRhythm) {
  Trial trial(600);
  for (Frame* frame : {&trial.train, &trial.fresh}) {
    for (const auto& [name, step] : {std::pair{"systolic", 9.0}, {"followup", 9.0}, {"cholesterol", 0.6}}) {
      for (std::size_t row = 0; row < frame->rows; ++row)
        (*frame)(row, find_column(*frame, name, "")) += step * static_cast<double>(row % 4);
    }
  }
  EXPECT_TRUE(audit({to_table(trial.train), to_table(trial.fresh)}, {.only = {"checks"}}).findings.empty());
}

TEST(Tolerance, LetsASmallLeakPassAndRecordsIt) {
  const Trial trial(1000);
  const AuditInputs inputs = trial.inputs(shuffled(stack_rows(trial.fresh, first_rows(trial.train, 20))));
  EXPECT_EQ(audit(inputs, {.tolerate = 0.01}).verdict, Verdict::leak_found);
  const AuditResult result = audit(inputs, {.tolerate = 0.25});
  EXPECT_EQ(result.verdict, Verdict::no_leak_found) << to_text(result);
  EXPECT_FALSE(result.tolerated.empty());
  EXPECT_EQ(result.record.thresholds[0].set_by, "user");
}

TEST(Tolerance, ToleratedExactCopiesDoNotHideNearCopiesBeyondIt) {
  const Trial trial(trial_rows);
  const TypedTable train{trial.train};
  const TypedTable holdout{trial.holdout};
  const TypedTable release{trial.fresh};
  const AuditOptions options{.only = {"checks"}, .tolerate = 0.05};
  const Case audited =
      with_targets({.options = options, .train = train, .release = release, .holdout = &holdout});
  const Outcome near{"near", {audited.labels.is_member.begin(), audited.labels.is_member.end()}};
  const auto copies = [](double high) {
    return Finding{.kind = FindingKind::copies, .size = Estimate{0.03, 0.02, high}};
  };
  const Evidence evidence{
      .families = {{{near, [](const Case&) { return std::vector<double>(); }, [&] { return copies(0.08); }}}},
      .direct_tests = {{copies(0.04)}}};
  AuditResult result;
  decide(audited, evidence, result);
  EXPECT_EQ(result.verdict, Verdict::leak_found);
}

TEST(Determinism, NeitherThreadsNorTheOrderOfTheTargetsChangeAFigure) {
  Trial trial(trial_rows);
  const Frame release = trial.leaking(0.6);
  const AuditResult first = audit(trial.inputs(release), {}, {.threads = 1});
  EXPECT_EQ(to_json(first), to_json(audit(trial.inputs(release), {}, {.threads = 3})));
  trial.train = shuffled(trial.train);
  trial.holdout = shuffled(trial.holdout);
  EXPECT_EQ(first.records.scores, audit(trial.inputs(release)).records.scores);
}

TEST(Sampling, CopiesOutsideTheTargetsAreStillCountedAndListed) {
  const Trial trial(trial_rows);
  const AuditResult result = audit(trial.inputs(shuffled(trial.train)), {.targets = 100});
  EXPECT_EQ(result.membership.figures->members, 100);
  EXPECT_EQ(result.checks.figures->copies.train_rows, trial_rows);
  EXPECT_EQ(result.records.row.size(), trial_rows + 100);
}

TEST(Split, KeepsAPersonsRowsTogetherAndLosesNone) {
  Table real = simulate_trial(300, 1);
  add_ids(real, [](std::size_t row) { return random_id(row % 100); });
  const Split parts = split(real, {.holdout_share = 0.3, .by = "patient_id"});
  EXPECT_EQ(parts.train.rows(), 210);
  EXPECT_EQ(parts.holdout.rows(), 90);
  const auto held =
      tabulate(90, [&](std::size_t row) { return cell_text(parts.holdout.columns.back(), row); });
  for (std::size_t row = 0; row < 210; ++row)
    EXPECT_FALSE(contains(held, cell_text(parts.train.columns.back(), row)));
}

}  // namespace
}  // namespace synthwatch
