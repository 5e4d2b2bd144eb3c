#include <gmock/gmock.h>

#include <sstream>

#include "generators/synthesise.hpp"
#include "support/trial.hpp"

namespace synthwatch {
namespace {

const GeneratorOptions shadowed{.method = Method::smote, .k = 5};

Section<AttackFigures> shadow_figures(const AuditInputs& inputs, AuditOptions options) {
  options.only = {"membership"};
  options.attacks = {"shadow_ensemble", "dcr"};
  options.shadow_runs = 10;
  const AuditResult result = audit(inputs, options);
  for (const auto& [name, attack] : result.membership.figures->attacks) {
    if (name == "shadow_ensemble") return attack;
  }
  return {};
}

TEST(ShadowEnsemble, FindsTheMembersOfASmoteReleaseAndNoneOfAnIndependentSample) {
  const Trial trial(400);
  const Frame release = synthesise(trial.train, shadowed, 1);
  EXPECT_GT(shadow_figures(trial.inputs(release), {.generator = shadowed}).figures->auc.value, 0.8);
  // The standard error is 0.02, or 0.03 with cross-fitting.
  EXPECT_NEAR(shadow_figures(trial.inputs(trial.fresh), {.generator = shadowed}).figures->auc.value, 0.5,
              0.08);
}

TEST(ShadowEnsemble, AnOutsideGeneratorIsRunOnTheReferenceOnly) {
  const Trial trial(200);
  AuditInputs inputs = trial.inputs(trial.leaking());
  inputs.reference = to_table(trial.reference);
  const std::string reference = to_csv(*inputs.reference);
  std::atomic<int> runs = 0;
  const auto copier = [&](const Table& train, std::size_t, std::uint64_t) {
    ++runs;
    std::istringstream lines(to_csv(train));
    for (std::string line; std::getline(lines, line);) EXPECT_NE(reference.find(line), std::string::npos);
    return train;
  };
  EXPECT_GT(shadow_figures(inputs, {.shadow_generator = copier}).figures->auc.value, 0.8);
  EXPECT_GE(runs, 10);  // Twice that if it is the attack that the holdout check reruns.
}

TEST(ShadowEnsemble, SaysWhatItLacks) {
  const Trial trial(30);
  EXPECT_THAT(shadow_figures(trial.inputs(trial.fresh), {}).not_assessed, testing::HasSubstr("--method"));
  EXPECT_THAT(shadow_figures(trial.inputs(trial.fresh), {.generator = shadowed}).not_assessed,
              testing::HasSubstr("too few reference rows"));
}

}  // namespace
}  // namespace synthwatch
