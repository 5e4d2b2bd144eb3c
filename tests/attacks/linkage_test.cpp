#include <gmock/gmock.h>

#include "attacks/linkage/candidates.hpp"
#include "attacks/linkage/posterior.hpp"
#include "generators/synthesise.hpp"
#include "measures/distances.hpp"
#include "measures/links.hpp"
#include "sections/all_section.hpp"
#include "stats/summaries.hpp"
#include "support/trial.hpp"

namespace synthwatch {
namespace {

/// Release row i is declared to come from training row i.
Assessed<LinkageFigures> linked_in_order(const Frame& train, const Frame& release,
                                         std::optional<Method> method, bool has_links = true) {
  AuditOptions options{.links_in_row_order = has_links};
  if (method) options.generator = {.method = *method, .k = 5};
  return assess_linkage({.options = options, .train = {train}, .release = {release}});
}

TEST(Linkage, EveryAttackButRandomFindsTheSeedsOfEachGenerator) {
  const Frame train = Trial(120, 2, 1).train;
  for (const Method method : {Method::smote, Method::simulant, Method::avatar}) {
    const LinkedRelease release = synthesise_linked(train, {.method = method, .k = 5}, 1);
    const std::vector<double> seeds(release.seeds.begin(), release.seeds.end());
    const auto assessed = linked_in_order(train, take_rows(release.rows, ascending_order(seeds)), method);
    const LinkageFigures figures = assessed.section.figures.value_or(LinkageFigures());
    ASSERT_EQ(figures.attacks.size(), 8U);
    EXPECT_EQ(figures.headline, "assignment");
    EXPECT_LT(assessed.evidence.direct_tests.at(0).finding.p_value, 0.001);
    for (const auto& [name, attack] : figures.attacks) {
      // An avatar's nearest real row is a neighbour of its seed, by design.
      if (method == Method::avatar && name.find("nearest") != std::string::npos) continue;
      EXPECT_EQ(attack.rate.low > 0.015, name != "random") << name_of(method) << " " << name;
    }
  }
}

TEST(Linkage, OneRowAndTheGeneratorBeatPlainDistance) {
  const Frame train = Trial(300, 2, 1).train;
  const GeneratorOptions avatar{.method = Method::avatar, .k = 2};
  const LinkedRelease release = synthesise_linked(train, avatar, 1);
  const auto attacks = link_restricted(train, first_indices(train.rows), release.rows, avatar, 2);
  const auto measured = tabulate(
      attacks.size(), [&](std::size_t i) { return measure_guesses(attacks[i].guesses, release.seeds); });
  EXPECT_GT(measured[0].confident_rate.value, measured[0].rate.value);
  for (const std::size_t baseline : {1, 2}) {
    EXPECT_GT(measured[0].rate.value, measured[baseline].rate.value);
    EXPECT_GT(measured[0].confident_rate.value, measured[baseline].confident_rate.value);
  }
}

TEST(Linkage, ARestrictedGuessUsesNoOtherRealRow) {
  const Trial trial(60, 2, 1);
  const Frame release = synthesise(trial.train, {}, 1);
  const LinkGuess alone = most_probable_outputs(take_rows(trial.train, Indices{0}), release, {}, 2).at(0);
  const LinkGuess among_others = most_probable_outputs(trial.train, release, {}, 2).at(0);
  EXPECT_EQ(alone.output, among_others.output);
  EXPECT_EQ(alone.confidence, among_others.confidence);
}

TEST(Linkage, FindsNothingInAnIndependentRelease) {
  const Trial trial(100, 2, 1);
  for (const Method method : {Method::smote, Method::simulant, Method::avatar})
    EXPECT_GT(linked_in_order(trial.train, trial.fresh, method).evidence.direct_tests.at(0).finding.p_value,
              0.005);
}

TEST(Linkage, TablesThatAreSortedAlikeAreNotLinked) {
  const Trial trial(1000, 2, 1);
  const auto sorted = [](const Frame& frame) {
    const Frame narrow =
        take_columns(frame, Indices{find_column(frame, "weight_kg", ""), find_column(frame, "age", "")});
    return take_rows(narrow, ascending_order(narrow.columns[0].values));
  };
  const auto assessed = linked_in_order(sorted(trial.train), sorted(trial.fresh), {});
  EXPECT_GT(assessed.evidence.direct_tests.at(0).finding.p_value, 0.005);
}

TEST(Linkage, TheOrderOfTwinsDoesNotHelp) {
  const Frame twins = take_rows(Trial(50, 2, 1).train, Indices(100, 0));
  const auto assessed = linked_in_order(twins, twins, Method::smote);
  EXPECT_GT(assessed.evidence.direct_tests.at(0).finding.p_value, 0.005);
}

TEST(Linkage, ASimulatedReleaseGivesNoEvidence) {
  const Trial trial(100, 2, 1);
  const auto assessed = linked_in_order(trial.train, trial.fresh, Method::smote, false);
  EXPECT_TRUE(assessed.section.figures.value_or(LinkageFigures()).simulated);
  EXPECT_TRUE(assessed.evidence.direct_tests.empty());
}

TEST(Linkage, AssignmentGivesAContestedSeedToTheOutputWithNoOther) {
  const std::vector<SeedScores> scores{{0, {0, 1}, {0, 0}}, {1, {0, 1}, {-1, -9}}};
  EXPECT_EQ(likeliest_seeds(scores, 2)[0].seed, 0U);
  const LinkGuesses assigned = assign_seeds(scores, 2, 1);
  EXPECT_EQ(assigned[0].seed, 1U);
  EXPECT_EQ(assigned[1].seed, 0U);
}

TEST(Links, BadFilesAreRefusedWithTheCause) {
  const auto refused = [](const std::vector<double>& outputs, const std::vector<double>& seeds,
                          const char* cause) {
    const Table table{
        .columns = {number_column("synthetic_row", outputs), number_column("train_row", seeds)}};
    EXPECT_THAT([&] { read_links(table, 3, 3); }, testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
  };
  refused({0, 1}, {1, 2}, "row 1, column 'synthetic_row'");
  refused({1, 2}, {1, 4}, "row 2, column 'train_row'");
  refused({1, 2}, {1.5, missing}, "from 1 to 3");
  refused({1, 1}, {1, 2}, "second seed");
  refused({}, {}, "no links");
  EXPECT_THROW(read_links({}, 3, 3), Error);
  EXPECT_THROW(row_order_links(3, 4), Error);
}

TEST(DistanceMetrics, MatchAWorkedExample) {
  const auto on_a_line = [](const std::vector<float>& places) {
    Points points{{places.size(), 1}};
    std::ranges::copy(places, points.cells.values().begin());
    return points;
  };
  const Points real = on_a_line({0, 10, 20});
  const Points release = on_a_line({1, 18, 12});
  EXPECT_DOUBLE_EQ(closeness_to(release, real).dcr, 2);
  EXPECT_DOUBLE_EQ(closeness_to(release, real).nndr, 0.25);
  const Cloaking cloaking = cloaking_of({0, 1, 2}, real, release, {0, 1, 2});
  EXPECT_DOUBLE_EQ(cloaking.local_cloaking, 1);
  EXPECT_DOUBLE_EQ(cloaking.hidden_rate, 2.0 / 3);
}

}  // namespace
}  // namespace synthwatch
