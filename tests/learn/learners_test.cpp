#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "learn/logistic.hpp"
#include "learn/network.hpp"
#include "learn/out_of_fold.hpp"
#include "learn/trees.hpp"

namespace synthwatch {
namespace {

Matrix<float> normal_features(std::size_t rows, Random& random) {
  Matrix<float> features(rows, 2);
  for (float& cell : features.values()) cell = static_cast<float>(random.normal());
  return features;
}

TEST(Logistic, RecoversTheTrueWeights) {
  Random random(1, "logistic");
  const Matrix<float> features = normal_features(5000, random);
  const auto labels = tabulate(5000, [&](std::size_t i) -> float {
    return random.uniform() < 1 / (1 + std::exp(1 - 2 * features(i, 0)));
  });
  const auto odds = Logistic(features, labels, 0.1)
                        .log_odds(from_columns<float>(std::vector<std::vector<float>>{{0, 1, 0}, {0, 0, 1}}));
  // Each has a standard error of about 0.06.
  EXPECT_NEAR(odds[0], -1, 0.2);
  EXPECT_NEAR(odds[1], 1, 0.2);
  EXPECT_NEAR(odds[2], -1, 0.2);
}

TEST(Logistic, FavouringFewLosesLessToNoiseFeaturesThanAnyEqualRidge) {
  Random random(1, "few");
  Matrix<float> features(300, 60);
  for (float& cell : features.values()) cell = static_cast<float>(random.normal());
  const auto labels = tabulate(features.rows(), [&](std::size_t i) -> float {
    return random.uniform() < 1 / (1 + std::exp(-features(i, 0)));
  });
  const auto error = [&](const Logistic& model) {
    const std::vector<double> odds = model.log_odds(features);
    double squares = 0;
    for (std::size_t i = 0; i < odds.size(); ++i) squares += std::pow(odds[i] - features(i, 0), 2);
    return squares;
  };
  const double favoured = error(Logistic::favouring_few(features, labels));
  for (const double ridge : {5, 50, 500}) EXPECT_LT(favoured, error(Logistic(features, labels, ridge)) / 2);
}

TEST(Learners, TreesAndTheNetworkLearnAnInteraction) {
  Random random(1, "interaction");
  const Matrix<float> features = normal_features(400, random);
  const auto labels =
      tabulate(400, [&](std::size_t i) -> float { return features(i, 0) * features(i, 1) > 0; });
  const Matrix<float> corners =
      from_columns<float>(std::vector<std::vector<float>>{{1, -1, 1, -1}, {1, -1, -1, 1}});
  const Network network(features, labels, std::vector<float>(400, 1),
                        {.hidden = {16, 16}, .epochs = 40, .batch = 32, .learning_rate = 0.01F});
  for (const auto& odds :
       {Trees(features, labels, {.rounds = 30}).predict(corners), network.log_odds(corners)}) {
    EXPECT_GT(std::min(odds[0], odds[1]), 1);
    EXPECT_LT(std::max(odds[2], odds[3]), -1);
  }
}

TEST(OutOfFold, NoModelSeesAPersonThatItJudges) {
  Labels labels;
  Matrix<float> persons(60, 1);
  for (std::size_t row = 0; row < 60; ++row) {
    const std::size_t person = row / 3;
    labels.is_member.push_back(person % 2);
    labels.person.push_back(person);
    persons(row, 0) = static_cast<float>(person);
  }
  const auto unseen =
      out_of_fold(persons, labels, 4, [](const Matrix<float>& known, auto, const Matrix<float>& judged) {
        return tabulate(judged.rows(),
                        [&](std::size_t i) { return contains(known.values(), judged(i, 0)) ? 0.0 : 1.0; });
      });
  EXPECT_EQ(unseen, std::vector<double>(60, 1));
}

}  // namespace
}  // namespace synthwatch
