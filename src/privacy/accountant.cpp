#include "privacy/accountant.hpp"

#include <boost/math/tools/minima.hpp>
#include <cmath>
#include <stdexcept>

#include "base/sequences.hpp"
#include "privacy/mechanisms.hpp"

namespace synthwatch {
namespace {

/// This share of a budget is never spent. It is far more than the rounding errors of all the costs.
constexpr double rounding_reserve = 1e-9;

/// Rho-concentrated privacy gives epsilon = alpha * rho + this, at each Renyi order alpha above 1.
double conversion_term(double alpha, double delta) {
  return std::log1p(-1 / alpha) - std::log(alpha * delta) / (alpha - 1);
}

/// The least value of a function of the order. Any order gives a true bound, so a miss errs on the safe side.
template <class Function>
double least_over_orders(const Function& function) {
  constexpr int bits = 26;
  const auto at = [&](double exponent) { return function(1 + std::exp(exponent)); };
  // Far from its minimum the function is flat, so whole steps find the valley first.
  int best = -10;
  for (int exponent = best; exponent <= 20; ++exponent) {
    if (at(exponent) < at(best)) best = exponent;
  }
  return boost::math::tools::brent_find_minima(at, best - 1.0, best + 1.0, bits).second;
}

}  // namespace

double rho_for(double epsilon, double delta) {
  return -least_over_orders([&](double alpha) { return (conversion_term(alpha, delta) - epsilon) / alpha; });
}

double epsilon_for(double rho, double delta) {
  return std::max(
      0.0, least_over_orders([&](double alpha) { return alpha * rho + conversion_term(alpha, delta); }));
}

double noise_for(double rho) {
  return std::sqrt(0.5 / rho);
}

double Accountant::left() const {
  return std::max(0.0, budget_ * (1 - 2 * rounding_reserve) - spent_);
}

void Accountant::spend(double rho) {
  if (!(rho > 0 && spent_ + rho <= budget_ * (1 - rounding_reserve)))
    throw std::logic_error("the privacy budget would be overspent");
  spent_ += rho;
}

std::vector<double> Accountant::measure(std::span<const std::uint32_t> counts, double rho) {
  spend(rho);
  const std::vector<std::int64_t> noise = discrete_gaussian(counts.size(), 0.5 / rho, bits_);
  return tabulate(counts.size(), [&](std::size_t i) { return static_cast<double>(counts[i] + noise[i]); });
}

std::size_t Accountant::choose(std::span<const std::int64_t> scores, std::int64_t sensitivity, double rho,
                               const std::function<bool(std::size_t)>& is_allowed) {
  spend(rho);
  // The exponential mechanism has bounded range, so at epsilon it costs epsilon^2 / 8.
  return exponential_mechanism(scores, sensitivity, std::sqrt(8 * rho), is_allowed, bits_);
}

}  // namespace synthwatch
