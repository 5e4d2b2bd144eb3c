#include "attacks/membership/models/models.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>

#include "attacks/membership/attacks.hpp"
#include "attacks/membership/models/bins.hpp"
#include "membership/simulated.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Each column depends on the one before it.
Samples chain(std::size_t rows, std::size_t width) {
  return {rows, width, {}, [](Random& random, std::span<double> cells) {
            double last = random.normal();
            for (double& cell : cells) cell = last = 0.7 * last + 0.7 * random.normal();
          }};
}

/// A generator of marginals. It draws each column's bin from a member who has the same bins in the `parents`
/// columns before it, and a value evenly within the bin.
class BinnedGenerator {
 public:
  BinnedGenerator(const Frame& train, std::size_t bins, bool equal_counts) : train_(train) {
    for (const Series& series : train.columns) {
      const auto ends = std::ranges::minmax(series.values);
      edges_.push_back(tabulate(bins + 1, [&](std::size_t i) {
        const double share = static_cast<double>(i) / static_cast<double>(bins);
        return equal_counts ? quantile(series.values, share) : std::lerp(ends.min, ends.max, share);
      }));
    }
  }

  [[nodiscard]] std::size_t bin(const Frame& frame, std::size_t row, std::size_t column) const {
    const std::vector<double>& edges = edges_[column];
    return std::upper_bound(edges.begin() + 1, edges.end() - 1, frame(row, column)) - edges.begin() - 1;
  }

  [[nodiscard]] Frame release(std::size_t parents) const {
    Frame made = train_;
    Random random(5, "release");
    for (std::size_t column = 0; column < made.width(); ++column) {
      const auto context = [&](const Frame& frame, std::size_t row) {
        return tabulate(std::min(parents, column),
                        [&](std::size_t i) { return bin(frame, row, column - 1 - i); });
      };
      std::map<Indices, Indices> members;
      for (std::size_t row = 0; row < made.rows; ++row) members[context(train_, row)].push_back(row);
      for (std::size_t row = 0; row < made.rows; ++row) {
        const Indices& alike = members.at(context(made, row));
        const std::size_t drawn = bin(train_, alike[random.below(alike.size())], column);
        made(row, column) = std::lerp(edges_[column][drawn], edges_[column][drawn + 1], random.uniform());
      }
    }
    return made;
  }

 private:
  const Frame& train_;
  std::vector<std::vector<double>> edges_;
};

/// The share of the members' cells that get the generator's bin.
double share_in_right_bin(std::size_t bins, bool equal_counts) {
  const Samples samples = chain(400, 6);
  const BinnedGenerator generator(samples.train, bins, equal_counts);
  const CodedRows rows = recover_bins(stack_rows(samples.train, samples.holdout), generator.release(1));
  return mean(tabulate(400 * 6, [&](std::size_t i) {
    return rows.columns[i % 6].codes[i / 6] == generator.bin(samples.train, i / 6, i % 6) ? 1.0 : 0.0;
  }));
}

TEST(Bins, OfEqualWidthsAreRecovered) {
  for (const std::size_t bins : {7, 20, 32}) EXPECT_GT(share_in_right_bin(bins, false), 0.95) << bins;
}

TEST(Bins, OfEqualCountsAreRecovered) {
  for (const std::size_t bins : {5, 12}) EXPECT_GT(share_in_right_bin(bins, true), 0.85) << bins;
}

TEST(Marginal, CountsEachCombinationOnceWithOrWithoutHashing) {
  Random random(1, "marginal");
  for (const std::size_t levels : {3, 120}) {
    CodedRows rows{60, 40};
    for (std::size_t i = 0; i < 3; ++i) {
      rows.columns.push_back(
          {tabulate(100, [&](std::size_t) { return static_cast<std::uint8_t>(random.below(levels)); }),
           levels});
      // Rows come in twins.
      std::copy_n(rows.columns[i].codes.begin(), 50, rows.columns[i].codes.begin() + 50);
    }
    const auto codes = [&](std::size_t row) {
      return tabulate(3, [&](std::size_t i) { return rows.columns[i].codes[row]; });
    };
    std::map<std::vector<std::uint8_t>, double> expected;
    for (std::size_t row = 0; row < 100; ++row) expected[codes(row)] += row < 60 ? 1 : 1000;
    const Marginal marginal(rows, {0, 1, 2});
    EXPECT_EQ(marginal.cells.size(), expected.size());
    std::vector<double> counts(60);
    marginal.add_to(counts,
                    [](const Marginal::Cell& cell) { return cell.candidates + 1000.0 * cell.release; });
    for (std::size_t row = 0; row < 60; ++row) EXPECT_EQ(counts[row], expected[codes(row)]);
  }
}

// With 300 rows a side, the standard error of an AUC is 0.024.

TEST(MarginalAttacks, FindTheMembersOfATreeWhereDistancesDoNot) {
  Samples samples = chain(300, 12);
  samples.release = BinnedGenerator(samples.train, 20, false).release(1);
  const auto view = samples.view();
  EXPECT_GT(samples.auc(marginal_tree(*view)), 0.8);
  EXPECT_GT(samples.auc(marginal_pairs(*view)), 0.65);
  EXPECT_LT(samples.auc(dcr(*view)), 0.65);
}

TEST(MarginalAttacks, TheNetworkBeatsTheTreeWhereColumnsHaveTwoParents) {
  Samples samples = chain(300, 12);
  samples.release = BinnedGenerator(samples.train, 10, false).release(2);
  const auto view = samples.view();
  EXPECT_GT(samples.auc(marginal_network(*view)), samples.auc(marginal_tree(*view)) + 0.05);
}

TEST(MarginalAttacks, FindATreeAmongMoreColumnsThanCanAllBePaired) {
  Samples samples = chain(100, 90);
  samples.release = BinnedGenerator(samples.train, 8, false).release(1);
  EXPECT_GT(samples.auc(marginal_tree(*samples.view())), 0.9);
}

TEST(Copula, FindsTheMembersBehindACovariance) {
  Samples samples = chain(300, 40);
  // Random sums of all members have their covariance, and are near none of them.
  Random random(6, "sums");
  for (std::size_t row = 0; row < 300; ++row) {
    const auto weights = tabulate(300, [&](std::size_t) { return random.normal() / std::sqrt(300); });
    for (std::size_t column = 0; column < 40; ++column) {
      samples.release(row, column) = std::inner_product(weights.begin(), weights.end(),
                                                        samples.train.columns[column].values.begin(), 0.0);
    }
  }
  const auto view = samples.view();
  EXPECT_GT(samples.auc(copula(*view)), 0.7);
  EXPECT_LT(samples.auc(dcr(*view)), 0.6);
}

TEST(SharedDigits, FindLastDigitsBehindNewFirstOnes) {
  Samples samples(300, 6, {}, [](Random& random, std::span<double> cells) {
    for (double& cell : cells) cell = static_cast<double>(random.below(100'000)) / 100;
  });
  for (std::size_t column = 0; column < 6; ++column) {
    for (std::size_t row = 0; row < 300; ++row) {
      double& cell = samples.release(row, column);
      cell = std::floor(cell / 10) * 10 + std::fmod(samples.train(row, column), 10);
    }
  }
  const auto view = samples.view();
  EXPECT_GT(samples.found(shared_digits(*view)), 0.9);
  EXPECT_LT(samples.auc(dcr(*view)), 0.6);
}

TEST(SearchingAttacks, GiveFiniteScoresOnDegenerateTables) {
  const std::vector<std::function<double(Random&)>> draws{
      [](Random&) { return 1.0; },
      [](Random&) { return missing; },
      [](Random& random) { return random.uniform() < 0.8 ? missing : random.normal(); },
      [](Random& random) { return static_cast<double>(random.below(2)); },
      [](Random& random) { return (2 * random.uniform() - 1) * 1.7e308; },
      [](Random& random) { return random.uniform() * 1e-320; },
  };
  const std::set<std::string> names{"column_subsets", "marginal_tree", "marginal_network",
                                    "marginal_pairs", "copula",        "shared_digits"};
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    for (const std::size_t rows : {1, 2, 30}) {
      for (const std::size_t width : {1, 3}) {
        const Samples samples(rows, width, {}, [&](Random& random, std::span<double> cells) {
          for (double& cell : cells) cell = draws[draw](random);
        });
        const auto view = samples.view();
        for (const MembershipAttack& attack : membership_attacks()) {
          if (!names.contains(attack.name)) continue;
          const Scores scores = std::get<MembershipAttack::OfView>(attack.score)(*view);
          EXPECT_EQ(std::ranges::count_if(scores, [](double score) { return std::isfinite(score); }),
                    2 * rows)
              << attack.name << ", draw " << draw << ", " << rows << " by " << width;
        }
      }
    }
  }
}

}  // namespace
}  // namespace synthwatch
