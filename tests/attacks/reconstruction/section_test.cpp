#include <gtest/gtest.h>

#include "generators/synthesise.hpp"
#include "report/terminal.hpp"
#include "support/trial.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch::reconstruction {
namespace {

AuditOptions reconstruction_only(Method method, std::size_t k) {
  return {.only = {"reconstruction"}, .generator = GeneratorOptions{.method = method, .k = k}};
}

ReconstructionFigures figures_of(const AuditResult& result) {
  return result.reconstruction.figures.value_or(ReconstructionFigures{});
}

TEST(Reconstruction, WithoutAMethodItSaysWhatWouldEnableIt) {
  const Trial trial(30);
  const AuditResult result = audit(trial.inputs(trial.fresh), {.only = {"reconstruction"}});
  EXPECT_FALSE(result.reconstruction.figures);
  EXPECT_NE(result.reconstruction.not_assessed.find("--method"), std::string::npos);
}

TEST(Reconstruction, OversampledRowsAreAFindingOnlyBesideAHoldout) {
  const Trial trial(80);
  const AuditOptions options = reconstruction_only(Method::smote, 3);
  AuditInputs inputs = trial.inputs(synthesise_linked(trial.train, {.k = 3}, 1, 1200).rows);
  const AuditResult controlled = audit(inputs, options);
  EXPECT_TRUE(has_finding(controlled, FindingKind::reconstruction));
  const ReconstructionAttack attack = figures_of(controlled).attacks.at(0).second;
  EXPECT_GT(attack.near_recall, 0.2);
  EXPECT_EQ(attack.control.value_or(attack).near_hits, 0);
  EXPECT_GT(figures_of(controlled).attacks.at(1).second.near_precision, 0.5);

  inputs.holdout.reset();
  const AuditResult alone = audit(inputs, options);
  EXPECT_EQ(alone.verdict, Verdict::inconclusive);
  EXPECT_GT(figures_of(alone).attacks.at(0).second.near_recall, 0.2);
}

TEST(Reconstruction, AnIndependentSampleIsNotAccusedUnderAnyMethod) {
  const Trial trial(60);
  for (const Method method : {Method::smote, Method::simulant, Method::avatar}) {
    const AuditResult result = audit(trial.inputs(trial.fresh), reconstruction_only(method, 2));
    EXPECT_TRUE(result.findings.empty());
    EXPECT_EQ(figures_of(result).attacks.at(1).second.near_hits, 0);
    EXPECT_NE(sections_text(result).find("safety"), std::string::npos);
  }
}

TEST(Reconstruction, ACopyIsAllHitsForTheBaseline) {
  const Trial trial(40);
  const ReconstructionAttack baseline =
      figures_of(audit(trial.inputs(trial.train), reconstruction_only(Method::avatar, 2))).release_rows;
  EXPECT_EQ(baseline.precision, 1);
  EXPECT_EQ(baseline.recall, 1);
  EXPECT_EQ(baseline.control.value_or(baseline).recall, 0);
}

TEST(Reconstruction, TheReferenceTeachesTheFilterIfItIsLargeEnough) {
  const Trial trial(40);
  AuditInputs inputs = trial.inputs(trial.fresh);
  const auto attacker = [&](std::size_t rows) {
    inputs.reference = to_table(take_rows(trial.reference, first_indices(rows)));
    return figures_of(audit(inputs, reconstruction_only(Method::avatar, 2))).attacks.at(1).second.attacker;
  };
  EXPECT_EQ(attacker(40), Knowledge::generator);
  EXPECT_EQ(attacker(5), Knowledge::generator_alone);
}

}  // namespace
}  // namespace synthwatch::reconstruction
