#include "measures/structure.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "stats/intervals.hpp"

namespace synthwatch {
namespace {

/// A dependence that moves fewer rows than this is a coincidence of rare levels, where no approximation
/// holds.
constexpr double fewest_dependent_rows = 5;
/// A holdout that keeps less than this shows that the training table's dependences were chance.
constexpr double least_borne_out = 0.25;

/// The traces of one row's covariance matrix, diag(p) - p p', and of its square.
std::pair<double, double> multinomial_traces(std::span<const double> shares) {
  double squares = 0;
  double cubes = 0;
  for (const double share : shares) {
    squares += share * share;
    cubes += share * share * share;
  }
  return {1 - squares, squares - 2 * cubes + squares * squares};
}

}  // namespace

Residuals::Residuals(Matrix<double> shares, std::size_t rows)
    : cells_(std::move(shares)), rows_(static_cast<double>(rows)) {
  std::vector<double> first(cells_.rows());
  std::vector<double> second(cells_.columns());
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (std::size_t j = 0; j < second.size(); ++j) {
      first[i] += cells_(i, j);
      second[j] += cells_(i, j);
    }
  }
  for (std::size_t i = 0; i < first.size(); ++i) {
    for (std::size_t j = 0; j < second.size(); ++j) {
      cells_(i, j) -= first[i] * second[j];
      squares_ += cells_(i, j) * cells_(i, j);
    }
  }
  const auto [first_trace, first_square] = multinomial_traces(first);
  const auto [second_trace, second_square] = multinomial_traces(second);
  const double freedom = std::max(1.0, rows_ - 1);
  noise_ = first_trace * second_trace / freedom;
  noise_variance_ = 2 * first_square * second_square / (freedom * freedom);
}

bool Residuals::is_clear(double p_value) const {
  if (noise_variance_ <= 0 || strength() * rows_ * rows_ < fewest_dependent_rows * fewest_dependent_rows)
    return false;
  // The squares are about a scaled chi-square (Satterthwaite), whose cube root is about normal (Wilson and
  // Hilferty).
  const double variance = noise_variance_ / (9 * noise_ * noise_);
  return normal_tail((std::cbrt(squares_ / noise_) - 1 + variance) / std::sqrt(variance)) < p_value;
}

double Residuals::kept_by(const Residuals& other) const {
  double product = 0;
  for (std::size_t i = 0; i < cells_.rows(); ++i) {
    for (std::size_t j = 0; j < cells_.columns(); ++j) product += cells_(i, j) * other.cells_(i, j);
  }
  return product / std::max(strength(), other.strength());
}

std::optional<double> structure_kept(std::span<const Dependence> dependences) {
  double weights = 0;
  double release = 0;
  double holdout = 0;
  for (const Dependence& dependence : dependences) {
    // By its root, a pair weighs as the share of the rows that its dependence moves.
    const double weight = std::sqrt(dependence.strength);
    weights += weight;
    release += weight * dependence.kept_by_release;
    holdout += weight * dependence.kept_by_holdout.value_or(1);
  }
  if (holdout <= least_borne_out * weights) return std::nullopt;
  return std::clamp(release / holdout, 0.0, 1.0);
}

}  // namespace synthwatch
