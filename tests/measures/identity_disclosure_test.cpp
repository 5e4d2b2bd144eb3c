#include "measures/identity_disclosure.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Three known columns (age, district and sex), then two secret ones (a diagnosis and a cost).
Frame townspeople(std::size_t rows, std::uint64_t index, double districts) {
  Frame frame{.rows = rows};
  for (const FieldKind kind :
       {FieldKind::number, FieldKind::category, FieldKind::category, FieldKind::category, FieldKind::number})
    frame.columns.push_back({std::make_shared<const Field>(Field{.kind = kind}), std::vector<double>(rows)});
  Random random(11, "townspeople", index);
  for (std::size_t row = 0; row < rows; ++row) {
    frame(row, 0) = random.uniform() < 0.05 ? missing : std::round(50 + 15 * random.normal());
    frame(row, 1) = std::floor(districts * std::pow(random.uniform(), 2));
    frame(row, 2) = static_cast<double>(random.below(2));
    frame(row, 3) = std::floor(4 * std::pow(random.uniform(), 3));
    frame(row, 4) = random.uniform() < 0.3 ? missing : std::exp(2 * random.normal());
  }
  return frame;
}

/// The published sums, straight from their definition.
class DisclosureOracle {
 public:
  explicit DisclosureOracle(const DisclosureTask& task) : task_(task) {
    std::ranges::copy_if(task.targets.columns[0].values, std::back_inserter(ages_), std::not_fn(is_missing));
    std::ranges::copy_if(task.targets.columns[4].values, std::back_inserter(costs_), std::not_fn(is_missing));
    std::ranges::sort(ages_);
    std::ranges::sort(costs_);
    const double middle = median(costs_);
    mad_ = median(tabulate(costs_.size(), [&](std::size_t i) { return std::abs(costs_[i] - middle); }));
  }

  /// With the true class sizes if the people outside the training table are given, else with our estimate.
  [[nodiscard]] double risk(bool members, const Frame* outside = nullptr) const {
    std::vector<double> by_table;
    std::vector<double> by_population;
    for (const std::size_t target : task_.labels.side(members)) {
      by_table.push_back(0);
      by_population.push_back(0);
      for (const std::size_t bands : {0, 64, 16, 4}) {
        for (const Indices& columns : {Indices{0, 1, 2}, {1, 2}, {0, 2}, {0, 1}}) {
          if (!learns(target, alike(task_.release, target, columns, bands))) continue;
          const double in_table = count(task_.train, target, columns, bands) + (members ? 0 : 1);
          const double inverse = outside != nullptr ? 1 / (in_table + count(*outside, target, columns, bands))
                                                    : estimate(target, columns, bands, in_table);
          by_table.back() = std::max(by_table.back(), 1 / in_table);
          by_population.back() = std::max(by_population.back(), inverse);
        }
      }
    }
    return std::max(
        mean(by_table) * static_cast<double>(task_.train.rows) / static_cast<double>(task_.population),
        mean(by_population));
  }

 private:
  [[nodiscard]] Indices alike(const Frame& frame, std::size_t target, const Indices& columns,
                              std::size_t bands) const {
    double from = -HUGE_VAL;
    double to = HUGE_VAL;
    for (std::size_t band = 1; band < bands; ++band) {
      const double edge = ages_[band * ages_.size() / bands];
      if (edge <= task_.targets(target, 0)) from = edge;
      if (edge > task_.targets(target, 0)) to = std::min(to, edge);
    }
    return indices_where(frame.rows, [&](std::size_t row) {
      return std::ranges::all_of(columns, [&](std::size_t column) {
        const double own = task_.targets(target, column);
        const double cell = frame(row, column);
        return column == 0 && bands > 0 && !is_missing(own) ? from <= cell && cell < to
                                                            : same_cell(own, cell);
      });
    });
  }

  [[nodiscard]] double count(const Frame& frame, std::size_t target, const Indices& columns,
                             std::size_t bands) const {
    return static_cast<double>(alike(frame, target, columns, bands).size());
  }

  [[nodiscard]] bool learns(std::size_t target, const Indices& matches) const {
    const Frame& people = task_.targets;
    const auto share_where = [&](const auto& holds) {
      return static_cast<double>(indices_where(people.rows, holds).size()) / static_cast<double>(people.rows);
    };
    const auto cluster = [&](std::size_t row) {
      const double tenths = (people(row, 4) - costs_.front()) / (costs_.back() - costs_.front()) * 10;
      return tenths >= 9 ? 9 : std::floor(tenths);
    };
    const double label = share_where([&](std::size_t row) { return people(row, 3) == people(target, 3); });
    const double cost = share_where([&](std::size_t row) { return cluster(row) == cluster(target); });
    return std::ranges::any_of(matches, [&](std::size_t row) {
      return (task_.release(row, 3) == people(target, 3) && 1 - label > std::sqrt(label * (1 - label))) ||
             cost * std::abs(task_.release(row, 4) - people(target, 4)) < 1.48 * mad_;
    });
  }

  [[nodiscard]] double estimate(std::size_t target, const Indices& columns, std::size_t bands,
                                double in_table) const {
    const auto members = static_cast<double>(task_.train.rows);
    const double self = task_.labels.is_member[target];
    double prior = 1;
    for (const std::size_t column : columns)
      prior *= (count(task_.train, target, {column}, bands) - self) / (members - self);
    if (prior == 0) return 1 / in_table;
    const double outside =
        (static_cast<double>(task_.population) - members) * in_table / (1 / prior + members);
    return 1 / (in_table - 1 + outside / (1 - std::exp(-outside)));
  }

  const DisclosureTask& task_;
  std::vector<double> ages_;
  std::vector<double> costs_;
  double mad_ = 0;
};

/// A training table and a holdout of one size, as targets.
struct Town {
  Town(std::size_t rows, double districts)
      : train(townspeople(rows, 0, districts)),
        fresh(townspeople(rows, 1, districts)),
        targets(stack_rows(train, townspeople(rows, 2, districts))),
        labels{tabulate(2 * rows, [&](std::size_t i) { return static_cast<std::uint8_t>(i < rows); }),
               first_indices(2 * rows)} {}

  [[nodiscard]] DisclosureTask task(const Frame& release, std::size_t population) const {
    return {train, release, targets, labels, {0, 1, 2}, {3, 4}, population};
  }

  Frame train;
  Frame fresh;
  Frame targets;
  Labels labels;
};

TEST(IdentityDisclosure, AgreesWithTheDefinition) {
  const Town town(60, 8);
  for (const Frame* release : {&town.train, &town.fresh}) {
    for (const std::size_t population : {200, 20'000}) {
      const DisclosureTask task = town.task(*release, population);
      const IdentityDisclosure figures = identity_disclosure(task);
      EXPECT_NEAR(figures.risk.value, DisclosureOracle(task).risk(true), 1e-9);
      EXPECT_NEAR(figures.control.value().value, DisclosureOracle(task).risk(false), 1e-9);
      EXPECT_LT(figures.risk.value, figures.at_most);
    }
  }
}

TEST(IdentityDisclosure, IsNearTheRiskThatTheWholePopulationWouldGive) {
  for (const double districts : {5, 1000}) {
    const Town town(80, districts);
    const Frame outside = townspeople(1520, 3, districts);
    const DisclosureTask task = town.task(town.train, 1600);
    const double ratio = identity_disclosure(task).risk.value / DisclosureOracle(task).risk(true, &outside);
    EXPECT_GT(ratio, 0.7) << districts;
    EXPECT_LT(ratio, 2) << districts;
  }
}

TEST(IdentityDisclosure, ACopyIsAboveItsControlAndAnIndependentSampleIsNot) {
  const Town town(2000, 500);
  const IdentityDisclosure copy = identity_disclosure(town.task(town.train, 20'000));
  EXPECT_GT(copy.risk.low, 0.09);
  EXPECT_GT(copy.risk.low, 2 * copy.control.value().high);
  const IdentityDisclosure fresh = identity_disclosure(town.task(town.fresh, 20'000));
  EXPECT_LT(fresh.risk.low, fresh.control.value().high);
  EXPECT_GT(fresh.risk.high, fresh.control.value().low);
}

TEST(IdentityDisclosure, BlurringAKnownMeasurementDoesNotHideACopy) {
  const Town town(2000, 500);
  Frame blurred = town.train;
  for (double& age : blurred.columns[0].values) age += 0.1;
  EXPECT_GT(identity_disclosure(town.task(blurred, 20'000)).risk.value,
            0.8 * identity_disclosure(town.task(town.train, 20'000)).risk.value);
}

}  // namespace
}  // namespace synthwatch
