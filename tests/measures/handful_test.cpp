#include <gmock/gmock.h>

#include <cmath>

#include "base/random.hpp"
#include "generators/synthesise.hpp"
#include "measures/close_pairs.hpp"
#include "measures/distinctive.hpp"
#include "measures/holdout_exposure.hpp"
#include "measures/moved_values.hpp"
#include "measures/reused_values.hpp"
#include "stats/standouts.hpp"
#include "support/trial.hpp"

namespace synthwatch {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAreArray;

Frame top_rows(const Frame& frame, std::size_t count) {
  return take_rows(frame, first_indices(count));
}

std::vector<double>& cells_of(Frame& frame, const char* name) {
  return frame.columns[find_column(frame, name, "")].values;
}

/// Adds noise of this share of each measurement.
Frame blurred(Frame rows, double noise) {
  Random random(1, "blur");
  for (Series& series : rows.columns) {
    if (series.field->is_discrete()) continue;
    for (double& value : series.values) value *= 1 + noise * random.normal();
  }
  return rows;
}

Frame columns_shuffled(Frame rows) {
  Random random(1, "columns");
  for (Series& series : rows.columns) random.shuffle(series.values);
  return rows;
}

/// Adds a column whose cells are `cell(table, row)`, where the tables are train, holdout and fresh.
void add_column(Trial& trial, FieldKind kind, const std::function<double(std::size_t, std::size_t)>& cell) {
  const auto field = std::make_shared<const Field>(Field{.name = "added", .kind = kind});
  const std::array frames{&trial.train, &trial.holdout, &trial.fresh};
  for (std::size_t table = 0; table < frames.size(); ++table)
    frames[table]->columns.push_back(
        {field, tabulate(frames[table]->rows, [&](std::size_t row) { return cell(table, row); })});
}

void add_exact_measurement(Trial& trial) {
  add_column(trial, FieldKind::number,
             [](std::size_t table, std::size_t row) { return Random(table, "exact", row).normal(); });
}

DistinctiveCopies copies_in(const Trial& trial, const Frame& release) {
  const TypedTable holdout{trial.holdout};
  return find_distinctive_copies({trial.train}, {release}, &holdout, 1);
}

ReusedValues reused_in(const Trial& trial, const Frame& release, const Indices& known = {}) {
  const TypedTable holdout{trial.holdout};
  return find_reused_values({trial.train}, {release}, &holdout, known);
}

void expect_no_copies(const DistinctiveCopies& copies) {
  for (const Handful& handful : {copies.equal, copies.near, copies.rescaled})
    EXPECT_EQ(handful.proof, Proof::none);
  EXPECT_FALSE(copies.copies_holdout);
}

void expect_first_people(const Handful& handful, std::size_t count) {
  EXPECT_EQ(handful.proof, Proof::clear);
  EXPECT_THAT(handful.rows, testing::IsSupersetOf(first_indices(count)));
  // Chance may add one.
  EXPECT_LE(handful.rows.size(), count + 1);
}

TEST(Handful, NothingIsFoundInAnIndependentSample) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    Trial trial(300, 100 * seed, seed);
    add_exact_measurement(trial);
    expect_no_copies(copies_in(trial, trial.fresh));
    const ReusedValues reused = reused_in(trial, trial.fresh, {3, 4, 5});
    EXPECT_EQ(std::max(reused.values.proof, reused.combinations.proof), Proof::none);
    EXPECT_FALSE(reused.has_holdout_values);
    EXPECT_FALSE(find_holdout_exposure({trial.train}, {trial.fresh}, {trial.holdout}, seed));
  }
}

TEST(Handful, SeveralWholeRowsOfANarrowTableStopAPassWithoutAHoldout) {
  const auto narrow = [](std::uint64_t seed) {
    Frame frame{.rows = 600};
    for (const std::size_t values : {70, 2, 3, 100, 1400}) {
      Random random(seed, "narrow", values);
      frame.columns.push_back(
          {std::make_shared<const Field>(Field{.name = std::to_string(values), .kind = FieldKind::number}),
           tabulate(frame.rows, [&](std::size_t) { return static_cast<double>(random.below(values)); })});
    }
    return frame;
  };
  for (const std::uint64_t seed : {1, 2, 3}) {
    const Frame train = narrow(seed);
    const Frame fresh = narrow(10 + seed);
    expect_no_copies(find_distinctive_copies({train}, {fresh}, nullptr, seed));
    const Frame release = stack_rows(top_rows(train, 8), fresh);
    EXPECT_NE(find_distinctive_copies({train}, {release}, nullptr, seed).equal.proof, Proof::none);
  }
}

/// A trial with a column of bills in cents, and a release whose first `copied` bills are members'.
struct BilledTrial : Trial {
  explicit BilledTrial(std::size_t copied) : Trial(300) {
    add_column(*this, FieldKind::number, [&](std::size_t table, std::size_t row) {
      return std::round(3e5 * std::exp(Random(table == 2 && row < copied ? 0 : table, "bill", row).normal()));
    });
  }

  [[nodiscard]] MovedValues moved(double slope, double intercept) const {
    Frame release = fresh;
    for (double& bill : cells_of(release, "added")) bill = std::round(100 * (slope * bill + intercept)) / 100;
    return find_moved_values({train}, {release}, {holdout});
  }
};

TEST(Handful, AColumnIsFoundInAnyUnitsIfItsValuesAreReal) {
  const BilledTrial safe(0);
  const BilledTrial leaking(300);
  for (const auto& [slope, intercept] :
       {std::pair(0.01, 0.0), {0.011, 0}, {1.8, 32}, {-0.37, 5}, {1, 1000}}) {
    EXPECT_EQ(safe.moved(slope, intercept).values.proof, Proof::none) << slope;
    const MovedValues moved = leaking.moved(slope, intercept);
    EXPECT_EQ(moved.values.proof, Proof::clear) << slope;
    EXPECT_THAT(moved.values.columns, ElementsAre("added"));
    EXPECT_GT(moved.people, 280U);
  }
  const MovedValues some = BilledTrial(75).moved(0.011, 0);
  EXPECT_EQ(some.values.proof, Proof::clear);
  EXPECT_NEAR(static_cast<double>(some.people), 75, 5);
}

TEST(Handful, RealValuesAreFoundUnderAnotherHeader) {
  for (const std::size_t copied : {0, 60}) {
    BilledTrial trial(copied);
    std::swap(cells_of(trial.fresh, "added"), cells_of(trial.fresh, "weight_kg"));
    const MovedValues moved = trial.moved(1, 0);
    ASSERT_EQ(moved.values.proof, copied == 0 ? Proof::none : Proof::clear);
    if (copied == 0) continue;
    EXPECT_THAT(moved.values.columns, ElementsAre("weight_kg"));
    EXPECT_THAT(moved.sources, ElementsAre("added"));
  }
}

TEST(Handful, TwelveCombinationsAreFoundThoughNoColumnIsNamedAsKnown) {
  for (const std::size_t copied : {0, 12}) {
    Trial trial(300);
    for (const char* stream : {"birth", "postcode"}) {
      add_column(trial, FieldKind::number, [&](std::size_t table, std::size_t row) {
        return std::round(500 * Random(table == 2 && row < copied ? 0 : table, stream, row).normal());
      });
    }
    const Handful found = reused_in(trial, trial.fresh).combinations;
    if (copied == 0) {
      EXPECT_EQ(found.proof, Proof::none);
    } else {
      expect_first_people(found, copied);
    }
  }
}

TEST(Handful, FourBlurredRowsAreFoundWithASmallHoldoutOrNone) {
  const Trial trial(400, 40, 1);
  const Frame release = stack_rows(trial.fresh, blurred(top_rows(trial.train, 4), 0.002));
  const Handful near = copies_in(trial, release).near;
  expect_first_people(near, 4);
  EXPECT_THAT(near.columns, testing::Contains("weight_kg"));
  expect_first_people(find_distinctive_copies({trial.train}, {release}, nullptr, 1).near, 4);
}

TEST(Handful, BlurredPeopleAreCountedOnceHoweverManyRowsTheyHave) {
  const Trial trial(150);
  const auto with_visits = [](const Frame& people) {
    const Indices rows = tabulate(3 * people.rows, [](std::size_t row) { return row / 3; });
    return TypedTable{.features = blurred(take_rows(people, rows), 0.001),
                      .persons = {rows.begin(), rows.end()}};
  };
  const TypedTable train = with_visits(trial.train);
  const TypedTable holdout = with_visits(trial.holdout);
  expect_no_copies(find_distinctive_copies(train, with_visits(trial.fresh), &holdout, 1));
  const Handful near = find_distinctive_copies(
                           train, with_visits(stack_rows(trial.fresh, top_rows(trial.train, 5))), &holdout, 1)
                           .near;
  EXPECT_EQ(near.proof, Proof::clear);
  EXPECT_EQ(near.rows.size(), 5U);
}

TEST(Handful, SixCopiesAreFoundInOtherUnits) {
  const Trial trial(400);
  Frame release = stack_rows(trial.fresh, top_rows(trial.train, 6));
  for (Series& series : release.columns) {
    if (series.field->is_discrete()) continue;
    for (double& value : series.values) value = (value - 50) / 7.3;
  }
  expect_first_people(copies_in(trial, release).rescaled, 6);
}

TEST(Handful, DuplicateRecordsExplainOnlyCopiesOfTheirOwnKind) {
  Trial trial(400);
  add_exact_measurement(trial);
  const auto changed = [&](std::size_t first, std::size_t count, const char* column) {
    Frame rows = take_rows(trial.train, tabulate(count, [&](std::size_t i) { return first + i; }));
    for (double& value : cells_of(rows, column)) value += 9;
    return rows;
  };
  trial.train = stack_rows(trial.train, changed(100, 12, "age"));
  expect_no_copies(copies_in(trial, stack_rows(trial.fresh, changed(0, 4, "age"))));
  EXPECT_GE(copies_in(trial, stack_rows(trial.fresh, changed(0, 4, "systolic"))).equal.proof,
            Proof::doubtful);
}

TEST(Handful, ABlandReleaseOfAWideTableHoldsNoNearCopies) {
  const auto field = std::make_shared<const Field>();
  const auto sample = [&](std::uint64_t seed, double spread) {
    Random random(seed, "wide");
    return TypedTable{
        {200, tabulate(100, [&](std::size_t) {
           return Series{field, tabulate(200, [&](std::size_t) { return spread * random.normal(); })};
         })}};
  };
  expect_no_copies(find_distinctive_copies(sample(1, 1), sample(2, 0.4), nullptr, 1));
}

TEST(Handful, PuttingHeavyTailsOnTheRealScaleMakesNoNearCopies) {
  const auto field = std::make_shared<const Field>();
  const auto sample = [&](std::uint64_t seed, double unit) {
    Random random(seed, "tails");
    return TypedTable{{800, tabulate(4, [&](std::size_t) {
                         return Series{field, tabulate(800, [&](std::size_t) {
                                         return unit * random.normal() / random.normal();
                                       })};
                       })}};
  };
  expect_no_copies(find_distinctive_copies(sample(1, 1), sample(2, 50), nullptr, 1));
}

Points random_points(std::size_t rows, std::uint64_t seed) {
  Random random(seed, "points");
  Points points{{rows, 6}};
  for (float& cell : points.cells.values()) cell = static_cast<float>(random.normal());
  return points;
}

double log_ratio(float nearer, float farther) {
  return std::log(farther / nearer);
}

TEST(ClosePairs, BlockingFindsTheSameLeadingPairsAsComparingAll) {
  const Points real = random_points(5000, 1);
  Points release = random_points(8000, 2);
  for (std::size_t row = 0; row < 10; ++row)
    std::ranges::transform(real.cells.row(row), release.cells.row(row).begin(),
                           [](float cell) { return cell + 0.01F; });
  const std::vector<Blocking> blockings = random_blockings(real, release, 1);
  ASSERT_GT(blockings.at(0).size(), 1U);
  const Likeness likeness{real, release, PairTerm::squared, log_ratio};
  const auto leading = [&](std::span<const Blocking> blocks) {
    const std::vector<ClosePair> pairs = close_pairs(likeness, first_indices(real.rows()), blocks);
    return tabulate(10, [&](std::size_t i) { return pairs.at(i).partner; });
  };
  EXPECT_THAT(leading({}), UnorderedElementsAreArray(first_indices(10)));
  EXPECT_EQ(leading(blockings), leading({}));
}

TEST(Standouts, ChanceSeldomStandsOutAndAFewFarValuesDo) {
  constexpr std::size_t trials = 400;
  std::array<std::size_t, 2> alarms{};
  std::array<std::vector<double>, 2> sides;
  for (std::size_t trial = 0; trial < trials; ++trial) {
    Random random(1, "standouts", trial);
    sides = {tabulate(30, [&](std::size_t) { return random.exponential(); }),
             tabulate(90, [&](std::size_t) { return random.exponential(); })};
    for (std::vector<double>& side : sides) std::ranges::sort(side, std::greater());
    alarms[0] += outnumbering(sides[0], sides[1], 1.0 / 3).p_value < 0.05 ? 1 : 0;
    alarms[1] += outreaching(sides[0], sides[1], 1.0 / 3).p_value < 0.05 ? 1 : 0;
  }
  EXPECT_THAT(alarms, testing::Each(testing::Le(trials / 20)));
  sides[0].insert(sides[0].begin(), 7, 30);
  for (const auto test : {outnumbering, outreaching}) {
    EXPECT_LT(test(sides[0], sides[1], 1.0 / 3).p_value, 3e-4);
    EXPECT_GE(test(sides[0], sides[1], 1.0 / 3).count, 7U);
  }
}

TEST(ReusedValues, FiveLabelsThatOneMemberEachHoldsAreFound) {
  Trial trial(300);
  add_column(trial, FieldKind::category, [](std::size_t table, std::size_t row) {
    return static_cast<double>(table != 1 && row < 5 ? 3 + row : row % 3);
  });
  const ReusedValues reused = reused_in(trial, trial.fresh);
  expect_first_people(reused.values, 5);
  EXPECT_THAT(reused.values.columns, ElementsAre("added"));
}

TEST(ReusedValues, TenCombinationsOfTheKnownColumnsAreFound) {
  const Trial trial(300);
  const Indices known{find_column(trial.train, "height_cm", ""), find_column(trial.train, "weight_kg", ""),
                      find_column(trial.train, "cholesterol", "")};
  Frame release = trial.fresh;
  for (const std::size_t column : known)
    std::copy_n(trial.train.columns[column].values.begin(), 10, release.columns[column].values.begin());
  expect_first_people(reused_in(trial, release, known).combinations, 10);
  EXPECT_EQ(reused_in(trial, release).combinations.proof, Proof::clear);
}

TEST(ReusedValues, ShuffledColumnsReuseValuesButCopyNobody) {
  Trial trial(300);
  add_exact_measurement(trial);
  const Frame release = columns_shuffled(trial.train);
  const ReusedValues reused = reused_in(trial, release, {0, 3, 13});
  EXPECT_EQ(reused.values.columns.at(0), "added");
  EXPECT_EQ(reused.people, 300U);
  EXPECT_EQ(reused.combinations.proof, Proof::none);
  EXPECT_FALSE(reused.has_holdout_values);
  expect_no_copies(copies_in(trial, release));
}

TEST(ReusedValues, TheDaysOfADailySeriesAreMetByAnyGenerator) {
  Trial trial(300);
  const Indices days = Random(1, "days").sample(600);
  add_column(trial, FieldKind::number, [&](std::size_t table, std::size_t row) {
    return static_cast<double>(table == 2 ? Random(2, "days", row).below(600) : days[300 * table + row]);
  });
  const ReusedValues reused = reused_in(trial, trial.fresh);
  EXPECT_EQ(reused.values.proof, Proof::none);
  EXPECT_FALSE(reused.has_holdout_values);
}

TEST(SeenHoldout, EachGeneratorIsNoticedOnlyIfItSawTheHoldout) {
  const Trial trial(400);
  const Frame everyone = stack_rows(trial.train, trial.holdout);
  const auto is_noticed = [&](const Frame& release) {
    return find_holdout_exposure({trial.train}, {release}, {trial.holdout}, 1).has_value();
  };
  for (const Method method : {Method::smote, Method::avatar}) {
    EXPECT_TRUE(is_noticed(synthesise(everyone, {.method = method, .k = 5}, 1))) << name_of(method);
    EXPECT_FALSE(is_noticed(synthesise(trial.train, {.method = method, .k = 5}, 1))) << name_of(method);
  }
  EXPECT_TRUE(is_noticed(jitter(everyone, 0.3, 1)));
  EXPECT_FALSE(is_noticed(trial.leaking(0.3)));
}

TEST(SeenHoldout, AFewBlurredColumnsAreNoticedOnlyIfTheyAreTheHoldoutsToo) {
  const Trial trial(300);
  const auto limits_from = [&](const Frame& source) {
    Frame release = top_rows(stack_rows(trial.fresh, trial.reference), source.rows);
    Frame copies = jitter(source, 0.02, 1);
    for (const char* name : {"weight_kg", "cholesterol", "creatinine"})
      cells_of(release, name) = cells_of(copies, name);
    return audit(trial.inputs(release), {.only = {"checks"}}).limits;
  };
  const auto names_the_holdout = testing::Contains(testing::HasSubstr("seems to have seen the holdout"));
  EXPECT_THAT(limits_from(stack_rows(trial.train, trial.holdout)), names_the_holdout);
  EXPECT_THAT(limits_from(trial.train), testing::Not(names_the_holdout));
}

TEST(SeenHoldout, RowsMadeOfRealValuesShowWhereNoSingleColumnDoes) {
  Trial trial(500);
  for (std::size_t column = 0; column < 12; ++column)
    add_column(trial, FieldKind::number, [&](std::size_t table, std::size_t row) {
      return std::round(500 * Random(3 * column + table, "coarse", row).normal());
    });
  const auto reused_from = [&](const Frame& source) {
    return reused_in(trial, stack_rows(trial.fresh, top_rows(columns_shuffled(source), 40)));
  };
  const ReusedValues seen = reused_from(stack_rows(trial.train, trial.holdout));
  EXPECT_TRUE(seen.has_holdout_values);
  EXPECT_TRUE(seen.holdout_columns.empty());
  EXPECT_FALSE(reused_from(trial.train).has_holdout_values);
}

TEST(SeenHoldout, AKeyOfTwoColumnsIsMetByAnyGenerator) {
  Trial trial(200);
  const Indices keys = Random(1, "keys").sample(400);
  const auto key = [&](std::size_t table, std::size_t row) {
    return table == 2 ? Random(2, "keys", row).below(400) : keys[200 * table + row];
  };
  add_column(trial, FieldKind::number,
             [&](std::size_t table, std::size_t row) { return static_cast<double>(key(table, row) % 20); });
  add_column(trial, FieldKind::number, [&](std::size_t table, std::size_t row) {
    return std::floor(static_cast<double>(key(table, row)) / 20);
  });
  const std::array subsets{Indices{13, 14}};
  EXPECT_FALSE(find_holdout_exposure({trial.train}, {trial.fresh}, {trial.holdout}, 1, subsets));
  const ReusedValues reused = reused_in(trial, trial.fresh, subsets[0]);
  EXPECT_EQ(reused.combinations.proof, Proof::none);
  EXPECT_FALSE(reused.has_holdout_values);
}

TEST(SeenHoldout, AFewBlurredPeopleOfEachTableDoNotHideEachOther) {
  const Trial trial(300);
  const Frame few = stack_rows(top_rows(trial.train, 4), top_rows(trial.holdout, 4));
  EXPECT_TRUE(copies_in(trial, stack_rows(trial.fresh, blurred(few, 0.002))).copies_holdout);
}

TEST(SeenHoldout, ReusedValuesShowBothTheLeakAndTheLateSplit) {
  Trial trial(200);
  add_exact_measurement(trial);
  AuditInputs inputs = trial.inputs(columns_shuffled(stack_rows(trial.train, trial.holdout)));
  const auto expect_lower_bound = [&](const char* limit) {
    const AuditResult result = audit(inputs, {.only = {"checks"}});
    EXPECT_THAT(result.limits, testing::Contains(testing::HasSubstr(limit)));
    const Finding& finding = result.findings.at(0);
    EXPECT_EQ(finding.kind, FindingKind::values);
    EXPECT_EQ(finding.columns.at(0), "added");
    EXPECT_THAT(finding.message, testing::HasSubstr("lower bound"));
  };
  expect_lower_bound("values that only the holdout has, in added");
  inputs.holdout.reset();
  expect_lower_bound("Do not split the real table now");
}

}  // namespace
}  // namespace synthwatch
