#include <gmock/gmock.h>

#include "base/random.hpp"
#include "sections/attackers/choice.hpp"
#include "stats/permutation.hpp"
#include "stats/roc.hpp"
#include "support/trial.hpp"
#include "synthwatch/report.hpp"

namespace synthwatch {
namespace {

using testing::HasSubstr;

/// Columns "c0", "c1" and so on, of independent normal numbers.
Table normal_table(std::size_t rows, std::size_t width, std::uint64_t index) {
  Random random(3, "attackers", index);
  return {.columns = tabulate(width, [&](std::size_t column) {
            return number_column("c" + std::to_string(column),
                                 tabulate(rows, [&](std::size_t /*row*/) { return random.normal(); }));
          })};
}

/// Independent tables, but for the release's columns from `first` to before `last`: blurred training rows.
AuditInputs leaking_columns(std::size_t width, std::size_t first, std::size_t last, double noise) {
  constexpr std::size_t rows = 300;
  AuditInputs inputs{normal_table(rows, width, 0), normal_table(rows, width, 1),
                     normal_table(rows, width, 2)};
  for (std::size_t column = first; column < last; ++column) {
    std::vector<double>& cells = inputs.synthetic.columns[column].numbers;
    for (std::size_t row = 0; row < rows; ++row)
      cells[row] = inputs.train.columns[column].numbers[(row * 7) % rows] + noise * cells[row];
  }
  return inputs;
}

AuditResult audit_ladder(const AuditInputs& inputs, AuditOptions options) {
  options.only = {"attackers"};
  options.attacks = {"gap", "dcr_diff", "rivals"};
  return audit(inputs, options);
}

Estimate picked_by(const Section<Rung>& rung) {
  return rung.figures.value().picked_out;
}

TEST(Attackers, TheBestOfManyUselessAttacksPicksOutNoMoreThanGuessing) {
  constexpr std::size_t targets = 1000;
  constexpr int draws = 40;
  const Labels labels{tabulate(targets, [](std::size_t i) { return static_cast<std::uint8_t>(i % 2); }),
                      first_indices(targets)};
  double chosen = 0;
  double luckiest = 0;
  int above_chance = 0;
  for (int draw = 0; draw < draws; ++draw) {
    Random random(5, "useless", draw);
    const auto attacks = tabulate(20, [&](std::size_t /*attack*/) {
      return ScoredAttack{.scores =
                              tabulate(targets, [&](std::size_t /*target*/) { return random.uniform(); })};
    });
    AttackMenu menu(labels);
    menu.add(tabulate(attacks.size(), [&](std::size_t i) { return &attacks[i]; }));
    const Estimate picked = Roc(menu.choose().scores, labels, cross_fitting_variance).tpr_at(0.01);
    chosen += picked.value / draws;
    above_chance += picked.low > 0.01 ? 1 : 0;
    luckiest += std::ranges::max(tabulate(
                    attacks.size(),
                    [&](std::size_t i) { return Roc(attacks[i].scores, labels).tpr_at(0.01).value; })) /
                draws;
  }
  // A useless attack puts 6 in 501 members above the sixth of 500 non-members. The mean's error is about
  // 0.0015.
  EXPECT_NEAR(chosen, 0.012, 0.005);
  EXPECT_GT(luckiest, 0.022);
  // More than 4 of 40 at 2.5% has a chance of 0.003.
  EXPECT_LE(above_chance, 4);
}

TEST(Attackers, IndependentSamplesAreAtChanceOnEveryRung) {
  int accused = 0;
  int above_chance = 0;
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    const Trial trial(300, seed % 2 == 0 ? 300 : 100, seed);
    const AuditResult result =
        audit_ladder(trial.inputs(trial.fresh), {.seed = seed, .known = {"age", "sex"}});
    accused += result.findings.empty() ? 0 : 1;
    const AttackersFigures figures = result.attackers.figures.value();
    for (const Section<Rung>& rung : {figures.known_columns, figures.whole_record, figures.candidates})
      above_chance += picked_by(rung).low > 0.01 ? 1 : 0;
  }
  // More than 2 of 12 at 3% has a chance of 0.005, and so has more than one whole ladder at 1%.
  EXPECT_LE(accused, 2);
  EXPECT_LE(above_chance, 3);
}

TEST(Attackers, ALeakOutsideTheKnownColumnsNeedsTheWholeRecord) {
  const AuditResult result = audit_ladder(leaking_columns(8, 2, 8, 0.01), {.known = {"c0", "c1"}});
  const AttackersFigures figures = result.attackers.figures.value();
  EXPECT_LE(picked_by(figures.known_columns).low, 0.01);
  EXPECT_GT(picked_by(figures.whole_record).value, 0.05);
  EXPECT_GE(picked_by(figures.candidates).value, picked_by(figures.whole_record).value);
}

TEST(Attackers, ALeakInTheKnownColumnsAccusesThoughTheOtherColumnsDrownIt) {
  AuditInputs inputs = leaking_columns(60, 0, 3, 0.01);
  const AttackersFigures unaware = audit_ladder(inputs, {}).attackers.figures.value();
  EXPECT_THAT(unaware.known_columns.not_assessed, HasSubstr("known"));
  EXPECT_LT(picked_by(unaware.candidates).value, 0.1);

  inputs.reference = normal_table(300, 60, 3);
  const AuditResult result = audit_ladder(inputs, {.known = {"c0", "c1", "c2"}});
  EXPECT_GT(picked_by(result.attackers.figures.value().known_columns).value, 0.9);
  EXPECT_GT(picked_by(result.attackers.figures.value().candidates).value, 0.9);
  ASSERT_EQ(result.verdict, Verdict::leak_found);
  EXPECT_EQ(result.findings[0].attacker, Knowledge::known_columns);
  EXPECT_THAT(result.findings[0].columns, testing::UnorderedElementsAre("c0", "c1", "c2"));
}

TEST(Attackers, ReusedValuesAreOpenToOneWhoHoldsASingleRecord) {
  AuditInputs inputs = leaking_columns(6, 0, 0, 0);
  Random random(1, "resampled");
  for (std::size_t column = 0; column < 6; ++column) {
    const std::vector<double>& real = inputs.train.columns[column].numbers;
    for (double& cell : inputs.synthetic.columns[column].numbers) cell = real[random.below(real.size())];
  }
  const Rung rung = audit_ladder(inputs, {}).attackers.figures.value().whole_record.figures.value();
  EXPECT_EQ(rung.attack, "own_values");
  EXPECT_GT(rung.picked_out.value, 0.9);
}

TEST(Attackers, NamingColumnsHidesNoLeakInTheOthers) {
  const AuditInputs inputs = leaking_columns(10, 2, 10, 0);
  AuditOptions options{.only = {"singling_out", "linkability", "inference"}};
  const AuditResult plain = audit(inputs, options);
  ASSERT_EQ(plain.verdict, Verdict::leak_found);
  options.known = {"c0"};
  for (const std::vector<std::string>& secret : {std::vector<std::string>{}, {"c1"}}) {
    options.secret = secret;
    const AuditResult named = audit(inputs, options);
    for (const Finding& finding : plain.findings) {
      EXPECT_THAT(named.findings,
                  testing::Contains(testing::AllOf(testing::Field(&Finding::kind, finding.kind),
                                                   testing::Field(&Finding::p_value, finding.p_value))));
    }
  }
}

TEST(Attackers, PrecisionFollowsBayesRuleAndThePopulationChangesNoVerdict) {
  const Trial trial(400);
  const AuditInputs inputs = trial.inputs(trial.train);
  const AuditResult result = audit_ladder(inputs, {.known = {"age", "sex"}, .population = 40'000});
  const AttackersFigures figures = result.attackers.figures.value();
  // All 400 members are named, and 1% of the other 39,600.
  const Estimate precision = figures.candidates.figures.value().precision.value();
  EXPECT_NEAR(precision.value, 400.0 / (400 + 396), 1e-9);
  EXPECT_LT(precision.low, precision.value);
  EXPECT_EQ(figures.population.figures.value().member_share, 0.01);
  EXPECT_EQ(result.summary, audit_ladder(inputs, {.known = {"age", "sex"}}).summary);
  EXPECT_THAT(to_html(result), HasSubstr("another quantity"));
  EXPECT_EQ(to_json(audit_from_json(to_json(result))), to_json(result));
}

TEST(Attackers, APopulationSmallerThanTheRealTableIsRefused) {
  const Trial trial(100);
  EXPECT_THAT([&] { audit(trial.inputs(trial.fresh), {.population = 199}); },
              testing::ThrowsMessage<Error>(HasSubstr("alone has 200 rows")));
}

TEST(Attackers, WithoutAHoldoutOnlyTheIdentityDisclosureRiskIsGiven) {
  const Trial trial(100);
  const AuditInputs inputs{to_table(trial.train), to_table(trial.fresh)};
  EXPECT_FALSE(audit_ladder(inputs, {}).attackers.figures);
  const AuditResult result = audit_ladder(inputs, {.known = {"age", "sex"}, .population = 100});
  const AttackersFigures figures = result.attackers.figures.value();
  EXPECT_FALSE(figures.candidates.figures);
  const IdentityDisclosure disclosure =
      figures.population.figures.value().identity_disclosure.figures.value();
  EXPECT_FALSE(disclosure.control);
  EXPECT_NEAR(disclosure.risk.value, disclosure.at_most, 1e-12);
  EXPECT_THAT(to_html(result), HasSubstr("neither clears nor accuses"));
}

TEST(Attackers, PersonsAreCountedAndNotTheirRows) {
  AuditInputs inputs = leaking_columns(4, 0, 4, 0.01);
  double first_key = 0;
  for (Table* table : {&inputs.train, &inputs.holdout.value(), &inputs.synthetic}) {
    table->columns.push_back(number_column(
        "person", tabulate(300, [&](std::size_t i) { return first_key + static_cast<double>(i); })));
    *table = take_rows(*table, tabulate(600, [](std::size_t i) { return i / 2; }));
    first_key += 300;
  }
  const AttackersFigures figures =
      audit_ladder(inputs, {.columns = {.by = "person"}, .known = {"c0", "c1", "c2"}, .population = 600})
          .attackers.figures.value();
  EXPECT_EQ(figures.population.figures.value().member_share, 0.5);
  EXPECT_GT(picked_by(figures.known_columns).value, 0.9);
}

}  // namespace
}  // namespace synthwatch
