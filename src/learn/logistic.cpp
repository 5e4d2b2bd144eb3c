#include "learn/logistic.hpp"

#include <cmath>

#include "base/sequences.hpp"
#include "kernels/product.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Newton's method stops once a step gains less log likelihood than this, which takes about four.
/// It converges so fast that the next step would gain next to nothing.
constexpr double negligible_gain = 0.3;
constexpr int most_newton_steps = 25;
/// A ridge is one over a weight's prior variance. The feature that does best alone gets this variance...
constexpr double best_variance = 0.05;
/// ...one that does half as well a sixteenth of it, and each at least this share: it may correct the others.
constexpr double merit_power = 4;
constexpr double least_variance_share = 0.02;
/// In the second fit the variance is the first weight squared, plus this share of the first variance.
constexpr double kept_variance_share = 0.1;
/// Where many features do about as well as the best, choosing among them follows noise. With so many rivals,
/// a fit with one ridge for all counts for half.
constexpr double rivals_for_half = 10;
constexpr double even_ridge = 50;

/// The mean of each feature among the labels 1, less that among the labels 0.
std::vector<double> mean_differences(const Matrix<float>& features, std::span<const float> labels) {
  const double ones = std::reduce(labels.begin(), labels.end(), 0.0);
  std::vector<double> differences(features.columns());
  for (std::size_t row = 0; row < features.rows(); ++row) {
    const double weight = labels[row] == 1 ? 1 / ones : -1 / (static_cast<double>(labels.size()) - ones);
    for (std::size_t i = 0; i < differences.size(); ++i) differences[i] += weight * features(row, i);
  }
  return differences;
}

}  // namespace

Logistic::Logistic(const Matrix<float>& features, std::span<const float> labels, double ridge)
    : Logistic(features.columns()) {
  fit(features, labels, std::vector<double>(features.columns(), ridge));
}

Logistic Logistic::favouring_few(const Matrix<float>& features, std::span<const float> labels) {
  const std::vector<double> merits = mean_differences(features, labels);
  const double best = std::reduce(merits.begin(), merits.end(), 0.0, std::ranges::max);
  const auto shares = tabulate(merits.size(), [&](std::size_t i) {
    return merits[i] > 0 ? std::pow(merits[i] / best, merit_power) : 0;
  });
  auto ridges = tabulate(
      shares.size(), [&](std::size_t i) { return 1 / (best_variance * (least_variance_share + shares[i])); });
  Logistic model(features.columns());
  model.fit(features, labels, ridges);
  for (std::size_t i = 0; i < ridges.size(); ++i)
    ridges[i] = 1 / (kept_variance_share / ridges[i] + model.weights_[i] * model.weights_[i]);
  model.fit(features, labels, ridges);

  Logistic even = model;
  even.fit(features, labels, std::vector<double>(ridges.size(), even_ridge));
  const double rivals = std::max(std::reduce(shares.begin(), shares.end()) - 1, 0.0);
  for (std::size_t i = 0; i < model.weights_.size(); ++i)
    model.weights_[i] = std::lerp(model.weights_[i], even.weights_[i], rivals / (rivals + rivals_for_half));
  return model;
}

void Logistic::fit(const Matrix<float>& features, std::span<const float> labels,
                   std::span<const double> ridges) {
  const std::size_t width = features.columns();
  Matrix<float> by_column = features.transposed();
  by_column.append({1, features.rows(), 1});
  // Newton's method. One product gives the Hessian and, in its last column, the gradient.
  Matrix<float> weighted(features.rows(), width + 2);
  for (int step = 0; step < most_newton_steps; ++step) {
    const std::vector<double> odds = log_odds(features);
    for (std::size_t row = 0; row < features.rows(); ++row) {
      const auto chance = static_cast<float>(1 / (1 + std::exp(-std::clamp(odds[row], -30.0, 30.0))));
      const float curvature = chance * (1 - chance) + 1e-6F;
      std::ranges::transform(features.row(row), weighted.row(row).begin(),
                             [&](float cell) { return curvature * cell; });
      weighted(row, width) = curvature;
      weighted(row, width + 1) = labels[row] - chance;
    }
    const Matrix<float> sums = multiply(by_column, weighted);
    Matrix<double> hessian(width + 1, width + 1);
    std::vector<double> gradient(width + 1);
    for (std::size_t i = 0; i <= width; ++i) {
      std::ranges::copy(sums.row(i).first(width + 1), hessian.row(i).begin());
      hessian(i, i) += i < width ? ridges[i] : 0;
      gradient[i] = sums(i, width + 1) - (i < width ? ridges[i] * weights_[i] : 0);
    }
    const std::vector<double> change = solve_symmetric(hessian, gradient);
    std::ranges::transform(weights_, change, weights_.begin(), std::plus());
    if (std::inner_product(change.begin(), change.end(), gradient.begin(), 0.0) < negligible_gain) break;
  }
}

std::vector<double> Logistic::log_odds(const Matrix<float>& features) const {
  return tabulate(features.rows(), [&](std::size_t row) {
    return std::transform_reduce(features.row(row).begin(), features.row(row).end(), weights_.begin(),
                                 weights_.back());
  });
}

Indices Logistic::weightiest(std::size_t most) const {
  Indices order =
      ascending_order(tabulate(weights_.size() - 1, [&](std::size_t i) { return -std::abs(weights_[i]); }));
  order.resize(std::min(order.size(), most));
  return order;
}

}  // namespace synthwatch
