#include <gtest/gtest.h>

#include <boost/math/distributions/chi_squared.hpp>
#include <cmath>
#include <numbers>

#include "base/sequences.hpp"
#include "privacy/accountant.hpp"
#include "privacy/mechanisms.hpp"

namespace synthwatch {
namespace {

/// The p-value of Pearson's test. Outcomes that are expected fewer than five times are pooled.
double fit_of_counts(const std::vector<double>& counts, const std::vector<double>& weights) {
  const double scale = std::accumulate(counts.begin(), counts.end(), 0.0) /
                       std::accumulate(weights.begin(), weights.end(), 0.0);
  double statistic = 0;
  double cells = 0;
  double pooled_gap = 0;
  double pooled = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const double expected = scale * weights[i];
    if (expected < 5) {
      pooled_gap += counts[i] - expected;
      pooled += expected;
    } else {
      statistic += std::pow(counts[i] - expected, 2) / expected;
      ++cells;
    }
  }
  return cdf(complement(boost::math::chi_squared(cells),
                        statistic + pooled_gap * pooled_gap / std::max(pooled, 5.0)));
}

TEST(DiscreteGaussian, HasItsDistributionAndNotOneWithAFifthLessVariance) {
  SecretBits bits(1);
  for (const double variance : {0.3, 1.0, 7.77, 400.0}) {
    constexpr std::int64_t reach = 150;
    std::vector<double> counts(2 * reach + 1);
    for (const std::int64_t drawn : discrete_gaussian(20'000, variance, bits)) ++counts.at(drawn + reach);
    const auto weights = [&](double of) {
      return tabulate(counts.size(), [&](std::size_t i) {
        return std::exp(-std::pow(static_cast<double>(i) - reach, 2) / (2 * of));
      });
    };
    EXPECT_GT(fit_of_counts(counts, weights(variance)), 1e-3) << variance;
    EXPECT_LT(fit_of_counts(counts, weights(0.8 * variance)), 1e-9) << variance;
  }
}

TEST(DiscreteGaussian, KeepsItsVarianceAtTheEndsOfItsRange) {
  SecretBits bits(2);
  EXPECT_EQ(discrete_gaussian(100, 0x1p-20, bits), std::vector<std::int64_t>(100));
  double squares = 0;
  for (const std::int64_t drawn : discrete_gaussian(5000, 0x1p60, bits)) squares += std::pow(drawn, 2);
  EXPECT_NEAR(squares / 5000 / 0x1p60, 1, 0.08);  // Four standard errors of sqrt(2 / 5000).
}

TEST(ExponentialMechanism, ChoosesAmongTheAllowedByTheirScores) {
  SecretBits bits(3);
  const std::vector<std::int64_t> scores{-20, 1'000'000, 0, 7, 7, 30, -1'000'000};
  std::vector<double> counts(scores.size());
  for (int i = 0; i < 20'000; ++i)
    ++counts[exponential_mechanism(
        scores, 3, 0.6, [](std::size_t place) { return place != 1 && place != 4; }, bits)];
  EXPECT_EQ(counts[1] + counts[4] + counts[6], 0);
  EXPECT_GT(fit_of_counts(counts, {std::exp(-2), 0, 1, std::exp(0.7), 0, std::exp(3), 0}), 1e-3);
}

TEST(SecretBits, NeverRepeatWithoutASeed) {
  SecretBits first;
  SecretBits second;
  auto words = tabulate(2000, [&](std::size_t i) { return (i % 2 == 0 ? first : second).word(); });
  std::ranges::sort(words);
  EXPECT_EQ(std::ranges::adjacent_find(words), words.end());
}

TEST(Accountant, ConvertsAsTheAuthorsOfAimDo) {
  // `cdp_rho` in Private-PGM, which is the code of Canonne, Kamath and Steinke.
  EXPECT_NEAR(rho_for(1, 1e-9), 0.014973057673588523, 1e-10);
  EXPECT_NEAR(rho_for(5, 1e-6), 0.4630649901386301, 1e-9);
}

TEST(Accountant, LiesBetweenTheExactGaussianBoundAndThatOfBunAndSteinke) {
  const auto below = [](double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; };
  for (const double epsilon : {0.001, 0.1, 1.0, 10.0, 200.0}) {
    for (const double delta : {1e-30, 1e-9, 1e-5, 0.1}) {
      const double rho = rho_for(epsilon, delta);
      EXPECT_NEAR(epsilon_for(rho, delta), epsilon, 1e-6 * epsilon);
      EXPECT_GE(rho + 2 * std::sqrt(-rho * std::log(delta)), epsilon);
      // One Gaussian measurement at this rho has exactly this delta (Balle and Wang).
      const double shift = 1 / noise_for(rho);
      EXPECT_LE(below(shift / 2 - epsilon / shift) - std::exp(epsilon) * below(-shift / 2 - epsilon / shift),
                delta);
    }
  }
}

TEST(Accountant, AddsTheNoiseThatItChargesForAndNeverOverspends) {
  Accountant accountant(1, 4);
  double squares = 0;
  for (const double count : accountant.measure(std::vector<std::uint32_t>(5000, 9), 0.02))
    squares += std::pow(count - 9, 2);
  EXPECT_NEAR(squares / 5000, 25, 2);  // Four standard errors.
  // A choice at rho has epsilon = sqrt(8 rho) = 0.02, so a lead of 100 sensitivities is odds of e to 1.
  const std::vector<std::int64_t> scores{0, 200};
  double leads = 0;
  for (int i = 0; i < 10'000; ++i)
    leads += static_cast<double>(accountant.choose(scores, 2, 5e-5, [](std::size_t) { return true; }));
  EXPECT_NEAR(leads / 10'000, 1 / (1 + std::exp(-1)), 0.018);  // Four standard errors.
  EXPECT_NEAR(accountant.left(), 0.48, 1e-6);
  const std::array<std::uint32_t, 1> count{1};
  EXPECT_THROW(accountant.measure(count, 0.48), std::logic_error);
  accountant.measure(count, accountant.left());
  EXPECT_THROW(accountant.measure(count, 1e-6), std::logic_error);
}

}  // namespace
}  // namespace synthwatch
