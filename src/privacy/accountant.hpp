#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "privacy/secret_bits.hpp"

// Budgets are in zero-concentrated differential privacy, rho, under which costs add up, also where each is
// chosen in the light of earlier answers. Neighbouring tables differ by one added row.
namespace synthwatch {

/// The largest rho that gives (epsilon, delta)-privacy, by the conversion of Canonne, Kamath and Steinke.
double rho_for(double epsilon, double delta);
/// Its inverse.
double epsilon_for(double rho, double delta);

/// The standard deviation of the noise on counts that are measured at this cost.
double noise_for(double rho);

/// The one way from private figures to public ones. It adds up what each answer costs, and throws
/// `std::logic_error` rather than overspend.
class Accountant {
 public:
  /// A seed is for tests.
  Accountant(double rho, std::optional<std::uint64_t> seed) : budget_(rho), bits_(seed) {}

  [[nodiscard]] double budget() const { return budget_; }
  /// What may still be spent, in any number of parts.
  [[nodiscard]] double left() const;

  /// Counts with noise. A row must add 1 to at most one of them.
  std::vector<double> measure(std::span<const std::uint32_t> counts, double rho);

  /// An allowed place, likelier the higher its score. A row must move no score by more than `sensitivity`,
  /// and `is_allowed` must not depend on the rows.
  std::size_t choose(std::span<const std::int64_t> scores, std::int64_t sensitivity, double rho,
                     const std::function<bool(std::size_t)>& is_allowed);

  /// For random choices that need not be secret. It costs nothing.
  std::uint64_t public_seed() { return bits_.word(); }

 private:
  void spend(double rho);

  double budget_;
  double spent_ = 0;
  SecretBits bits_;
};

}  // namespace synthwatch
