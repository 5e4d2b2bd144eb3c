#include <gmock/gmock.h>

#include "base/random.hpp"
#include "measures/agreement.hpp"
#include "support/trial.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

UtilityFigures utility_of(const AuditInputs& inputs, const std::string& target = "") {
  return audit(inputs, {.only = {"utility"}, .target = target}).utility.figures.value();
}

/// Every column keeps its values, and loses its ties to the others.
Frame with_columns_shuffled(Frame frame) {
  Random random(1, "columns");
  for (Series& series : frame.columns) random.shuffle(series.values);
  return frame;
}

TEST(Utility, AgreementIsTheOverlapOfTheShares) {
  const auto field = std::make_shared<Field>(Field{.kind = FieldKind::code});
  const Frame real{4, {{field, {0, 0, 1, 1}}, {field, {0, 0, 1, missing}}}};
  const Frame release{4, {{field, {0, 0, 1, 1}}, {field, {1, 0, 0, 5}}}};
  const Agreements figures = measure_agreement(real, real, release, &real, 0);
  EXPECT_EQ(figures.columns.at(0).release, 1);
  EXPECT_EQ(figures.columns.at(1).release, 0.75);
  EXPECT_EQ(figures.pairs.at(0).agreement.release, 0.25);
  EXPECT_EQ(figures.pairs.at(0).agreement.holdout, 1);
}

TEST(Utility, StructureRunsFromShuffledColumnsToRealRowsAtAnySizeOfTheRelease) {
  const Trial trial(4000, 1000, 1);
  const Frame train = take_rows(trial.train, first_indices(1000));
  for (const std::size_t rows : {400, 4000}) {
    const auto of = [&](const Frame& release) {
      return utility_of(
          {to_table(train), to_table(take_rows(release, first_indices(rows))), to_table(trial.holdout)});
    };
    const UtilityFigures fresh = of(trial.fresh);
    const UtilityFigures shuffled = of(with_columns_shuffled(trial.fresh));
    EXPECT_GT(fresh.structure.value(), 0.85) << rows;
    EXPECT_LT(shuffled.structure.value(), 0.1) << rows;
    EXPECT_LT(shuffled.score, fresh.score - 0.4) << rows;
    EXPECT_LT(fresh.detection.value().release.value, 0.58) << rows;
    EXPECT_GT(shuffled.detection.value().release.value, 0.62) << rows;
  }
  const Frame half = stack_rows(trial.reference, with_columns_shuffled(trial.reference));
  EXPECT_NEAR(utility_of(trial.inputs(half)).structure.value(), 0.5, 0.1);
}

TEST(Utility, IndependentColumnsHaveNoStructureToKeep) {
  const Trial trial(500);
  const UtilityFigures figures = utility_of(
      {to_table(with_columns_shuffled(trial.train)), to_table(with_columns_shuffled(trial.fresh))});
  EXPECT_FALSE(figures.structure);
  EXPECT_TRUE(figures.rules.value().broken.empty());
  EXPECT_GT(figures.score, 0.85);
}

/// Rows that obey four rules, with a ward that 39 of them share.
Table lawful_table(std::uint64_t seed) {
  constexpr std::size_t rows = 600;
  Random random(seed, "lawful");
  const auto draws = [&] {
    return tabulate(rows, [&](std::size_t) { return std::round(1 + 300 * random.uniform()); });
  };
  const std::vector<double> relapse = draws();
  const std::vector<double> survival = draws();
  const std::vector<double> other = draws();
  const auto ward = tabulate(rows, [](std::size_t row) -> std::string {
    return row < 39 ? "secret" : row % 2 == 0 ? "east" : "west";
  });
  return {.columns = {
              number_column("relapse", relapse), number_column("survival", survival),
              number_column("death",
                            tabulate(rows, [&](std::size_t row) { return relapse[row] + survival[row]; })),
              text_column("ward", ward), number_column("dose", tabulate(rows, [&](std::size_t row) {
                                                         return ward[row] == "east" ? other[row] : missing;
                                                       }))}};
}

TEST(Utility, RulesOfEveryRealRowAreFoundAndTheirBreachesCounted) {
  Table release = lawful_table(2);
  EXPECT_EQ(utility_of({lawful_table(0), release, lawful_table(1)}).rules.value().release, 0);
  for (std::size_t row = 0; row < 150; ++row)
    release.columns[2].numbers[row] = release.columns[0].numbers[row] - 1;
  for (std::size_t row = 300; row < 420; ++row) release.columns[4].numbers[row] = 7;
  const RuleFigures rules = utility_of({lawful_table(0), release, lawful_table(1)}).rules.value();
  const auto share = [&](const std::string& rule) {
    const auto found = std::ranges::find(rules.broken, rule, &BrokenRule::rule);
    return found == rules.broken.end() ? 0 : found->release;
  };
  EXPECT_EQ(share("relapse <= death"), 0.25);
  EXPECT_EQ(share("death = relapse + survival"), 0.25);
  EXPECT_EQ(share("if ward is west, then dose is missing"), 0.1);
  EXPECT_EQ(rules.release, 0.35);
  EXPECT_EQ(rules.holdout, 0);
}

TEST(Utility, OnlyWhatFortyPersonsShareIsNamed) {
  const auto page = [](const std::string& by) {
    AuditInputs inputs{lawful_table(0), lawful_table(2)};
    // Each person has 20 rows, so no level is that of 40 persons.
    for (Table* table : {&inputs.train, &inputs.synthetic}) {
      if (!by.empty())
        table->columns.push_back(
            number_column(by, tabulate(600, [](std::size_t row) { return static_cast<double>(row % 30); })));
    }
    return to_json(audit(inputs, {.columns = {.by = by}, .only = {"utility"}}));
  };
  EXPECT_THAT(page(""),
              testing::AllOf(testing::HasSubstr("\"west\""), testing::Not(testing::HasSubstr("secret\""))));
  EXPECT_THAT(page("person"), testing::Not(testing::ContainsRegex("[\" ]west")));
}

TEST(Utility, NothingIsNamedIfThePersonColumnWasForgotten) {
  const Table visits = simulate_clinic(300, 0).linked[1];
  EXPECT_TRUE(utility_of({visits, simulate_clinic(300, 1).linked[1]}).comparisons.empty());
}

TEST(Utility, LinkedTablesAddRowsPerPersonAndStructureAcrossTables) {
  const auto of = [](Table release) {
    return audit({simulate_clinic(400, 0), std::move(release), simulate_clinic(400, 1)},
                 {.columns = {.by = "patient_id"}, .only = {"utility"}})
        .utility.figures.value()
        .linked.value();
  };
  const Table fresh = simulate_clinic(400, 2);
  EXPECT_GT(of(fresh).rows_per_person.value().release, 0.85);
  EXPECT_GT(of(fresh).structure_across_tables.value(), 0.7);

  Table strangers = fresh;
  Random(1, "strangers").shuffle(strangers.linked[0].columns[0].numbers);
  EXPECT_LT(of(strangers).structure_across_tables.value(), 0.3);

  Table thinned = fresh;
  Table& visits = thinned.linked[1];
  visits = take_rows(visits, indices_where(visits.rows(), [](std::size_t row) { return row % 3 == 0; }));
  EXPECT_LT(of(thinned).rows_per_person.value().release, 0.6);
}

TEST(Utility, TheScoreFallsAsNoiseGrows) {
  const Trial trial(600);
  EXPECT_EQ(utility_of(trial.inputs(trial.train)).score, 1);
  double last = 1;
  for (const double noise : {0.1, 1.0, 3.0}) {
    const double score = utility_of(trial.inputs(trial.leaking(noise))).score;
    EXPECT_LT(score, last);
    last = score;
  }
}

TEST(Utility, ShuffledColumnsAgreeOneByOneButTeachAModelNothing) {
  const Trial trial(600);
  for (const std::string target : {"event", "severity", "followup"}) {
    const UtilityFigures fresh = utility_of(trial.inputs(trial.fresh), target);
    const UtilityFigures shuffled = utility_of(trial.inputs(with_columns_shuffled(trial.train)), target);
    const PredictionFigures prediction = fresh.prediction.figures.value();
    EXPECT_EQ(prediction.metric, target == "followup" ? "r_squared" : "accuracy");
    EXPECT_EQ(prediction.trained_on_real.auc.has_value(), target == "event");
    EXPECT_NEAR(prediction.trained_on_release.score.value, prediction.trained_on_real.score.value, 0.08);
    EXPECT_EQ(shuffled.columns.release, 1);
    if (target == "severity") continue;  // Its model is hardly better than guessing.
    EXPECT_LT(shuffled.prediction.figures.value().retained.value(), 0.4) << target;
    EXPECT_LT(shuffled.score, fresh.score - 0.1) << target;
  }
}

TEST(Utility, AReleaseWithOneClassKeepsNothing) {
  const Trial trial(300);
  Frame release = trial.fresh;
  std::ranges::fill(release.columns.back().values, 0);
  EXPECT_NEAR(utility_of(trial.inputs(release), "event").prediction.figures.value().retained.value(), 0, 0.1);
}

TEST(Utility, TheUnitOfTheTargetDoesNotMatter) {
  const auto score_at = [](double unit) {
    const auto table = [&](std::uint64_t index) {
      Random random(1, "unit", index);
      const auto x = tabulate(200, [&](std::size_t) { return random.uniform(); });
      const auto y = tabulate(200, [&](std::size_t i) { return unit * (x[i] + random.uniform()); });
      return Table{.columns = {number_column("x", x), number_column("y", y)}};
    };
    return utility_of({table(0), table(1), table(2)}, "y")
        .prediction.figures.value()
        .trained_on_release.score.value;
  };
  EXPECT_NEAR(score_at(1e307), score_at(1), 0.01);
}

TEST(Utility, WithoutATargetOrAHoldoutItSaysWhatIsMissing) {
  const Trial trial(100);
  EXPECT_THAT(utility_of(trial.inputs(trial.fresh)).prediction.not_assessed, testing::HasSubstr("--target"));
  const UtilityFigures alone = utility_of({to_table(trial.train), to_table(trial.fresh)}, "event");
  EXPECT_THAT(alone.prediction.not_assessed, testing::HasSubstr("--holdout"));
  EXPECT_FALSE(alone.columns.holdout);
}

TEST(Utility, FiguresSurviveJson) {
  const Trial trial(100);
  const std::string json =
      to_json(audit(trial.inputs(trial.fresh), {.only = {"utility"}, .target = "event"}));
  EXPECT_EQ(to_json(audit_from_json(json)), json);
}

}  // namespace
}  // namespace synthwatch
