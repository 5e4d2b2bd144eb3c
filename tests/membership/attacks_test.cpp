#include "attacks/membership/attacks.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "stats/roc.hpp"
#include "stats/summaries.hpp"
#include "support/public_data.hpp"
#include "support/trial.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t side_rows = 200;
/// The standard error of an AUC of 0.5 is sqrt((1 / 200 + 1 / 200) / 12) = 0.029. Among 27 attacks, 3.5 of
/// them are passed by chance once in 80 runs.
constexpr double auc_noise = 3.5 * 0.029;

double attack_auc(const MembershipAttack& attack, const Trial& trial, const Frame& release,
                  AttackParameters parameters) {
  const View view(stack_rows(trial.train, trial.holdout), 2 * side_rows, release, parameters, 0);
  const Fold fold(view, first_indices(view.targets), trial.reference);
  const Labels labels{tabulate(view.targets, [](std::size_t i) -> std::uint8_t { return i < side_rows; }),
                      first_indices(view.targets)};
  return Roc(run_attacks({&attack, 1}, view, std::array{&fold})[0], labels).auc().value;
}

class EachAttack : public testing::TestWithParam<MembershipAttack> {};

TEST_P(EachAttack, IsAtChanceOnAnIndependentSample) {
  const Trial trial(side_rows);
  EXPECT_NEAR(attack_auc(GetParam(), trial, trial.fresh, {.trees = 10, .epochs = 2}), 0.5, auc_noise);
}

TEST_P(EachAttack, FindsAPlantedCopy) {
  const Trial trial(side_rows);
  EXPECT_GT(attack_auc(GetParam(), trial, trial.train, {.dpi_k = 2, .trees = 10, .epochs = 25}),
            0.5 + auc_noise);
}

INSTANTIATE_TEST_SUITE_P(Membership, EachAttack,
                         testing::ValuesIn(membership_attacks().begin(), membership_attacks().end()),
                         [](const auto& parameter) { return parameter.param.name; });

const MembershipAttack& attack_named(const std::string& name) {
  return *std::ranges::find(membership_attacks(), name, &MembershipAttack::name);
}

TEST(Donors, FindRealValuesInShuffledColumnsWhereDistancesDoNot) {
  const Trial trial(side_rows);
  Frame release = trial.train;
  Random random(1, "test");
  for (Series& series : release.columns) random.shuffle(series.values);
  EXPECT_GT(attack_auc(attack_named("donors"), trial, release, {}), 0.75);
  EXPECT_NEAR(attack_auc(attack_named("dcr"), trial, release, {}), 0.5, auc_noise);
}

TEST(Segments, FindBothEndsOfAMidpointBetterThanDistanceDoes) {
  const Trial trial(side_rows);
  const Neighbours near = nearest_others(Standardiser(trial.train, trial.train).numbers_only(trial.train), 3);
  Frame release = trial.train;
  for (std::size_t column = 0; column < release.width(); ++column) {
    for (std::size_t row = 0; row < release.rows && !release.field(column).is_discrete(); ++row) {
      release(row, column) = (trial.train(row, column) + trial.train(near.rows(row, 2), column)) / 2;
    }
  }
  const auto errors = [&](const char* name) {
    return 1 - attack_auc(attack_named(name), trial, release, {});
  };
  EXPECT_LT(errors("segments"), errors("dcr") / 2);
}

TEST(GenLra, TheRefitEqualsADensityFittedAgainWithTheTarget) {
  const Trial trial(60);
  const auto numbers = [](const Frame& frame) { return take_columns(frame, Indices{3, 4, 5, 7}); };
  const Frame release = numbers(trial.leaking());
  const View view(numbers(trial.train), 5, release, {}, 0);
  const Fold fold(view, first_indices(5), numbers(trial.reference));
  const Scores scores = gen_lra_refit(fold);
  for (std::size_t target = 0; target < scores.size(); ++target) {
    Matrix<float> with_target = fold.standard_reference().cells;
    with_target.append(view.standard_targets().cells.take(std::array{target}));
    const auto near = view.nearest_release().rows.row(target);
    const Matrix<float> rows = view.standard().release.cells.take(Indices(near.begin(), near.end()));
    const double gain = mean(KernelDensity(with_target, 1).log_density(rows)) -
                        mean(fold.reference_density().log_density(rows));
    EXPECT_NEAR(scores[target], 10 * gain, 1e-3);
  }
}

/// With every release row as a neighbour, the choice of neighbours cannot differ.
TEST(GenLra, DoesNotChangeUnderAnInvertibleLinearMap) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Trial trial(40, seed);
    const auto scores = [&](double strength) {
      const auto mapped = [&](const Frame& frame) {
        Frame numbers = take_columns(frame, Indices{3, 4, 5, 7});
        Random random(seed, "shears");
        for (std::size_t column = 0; column < numbers.width(); ++column) {
          const double shear = strength * random.normal();
          for (std::size_t row = 0; row < numbers.rows; ++row)
            numbers(row, column) += shear * numbers(row, (column + 1) % 4) + strength;
        }
        return numbers;
      };
      const Frame release = mapped(trial.leaking());
      const View view(mapped(trial.train), 40, release, {.gen_lra_k = 40}, 0);
      return gen_lra(Fold(view, first_indices(40), mapped(trial.reference)));
    };
    const Scores plain = scores(0);
    const Scores sheared = scores(1);
    for (std::size_t i = 0; i < plain.size(); ++i)
      EXPECT_NEAR(plain[i], sheared[i], 1e-3 * (1 + std::abs(plain[i])));
  }
}

TEST_F(PublicData, EachDeterministicAttackOrdersTheTargetsAsTheReferenceCodeDoes) {
  const auto read = [](const char* name) {
    return read_table(folder() / "parity" / (std::string(name) + ".csv"));
  };
  Table targets = read("train");
  const Table holdout = read("holdout");
  for (std::size_t i = 0; i < targets.columns.size(); ++i) {
    std::vector<double> both = targets.columns[i].numbers;
    both.insert(both.end(), holdout.columns[i].numbers.begin(), holdout.columns[i].numbers.end());
    targets.columns[i] = number_column(targets.columns[i].name, both);
  }
  const Table expected = read("expected");
  ASSERT_EQ(expected.columns.size(), 11);
  for (const Column& column : std::span(expected.columns).subspan(2)) {
    EXPECT_EQ(mid_ranks(membership_scores(column.name, targets, read("synthetic"), read("reference"))),
              mid_ranks(column.numbers))
        << column.name;
  }
}

}  // namespace
}  // namespace synthwatch
