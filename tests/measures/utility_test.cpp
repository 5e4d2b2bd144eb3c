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
  const UtilityFigures figures = measure_agreement(real, real, release, &real, 0);
  EXPECT_EQ(figures.by_column.at(0).second.release, 1);
  EXPECT_EQ(figures.by_column.at(1).second.release, 0.75);
  EXPECT_EQ(figures.pairs.value().release, 0.25);
  EXPECT_EQ(figures.pairs.value().holdout, 1);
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
