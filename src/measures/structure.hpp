#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "base/matrix.hpp"

// How much of the real dependence between columns another table keeps.
namespace synthwatch {

/// What two columns' joint shares hold beyond the product of their margins.
class Residuals {
 public:
  Residuals(Matrix<double> shares, std::size_t rows);

  /// The sum of their squares, less what sampling gives to independent columns. So it does not depend on the
  /// number of rows.
  [[nodiscard]] double strength() const { return squares_ - noise_; }

  /// Whether independent columns would show so much with less than this chance.
  [[nodiscard]] bool is_clear(double p_value) const;

  /// The share of this dependence that the other table has: 0 on average if its columns are independent, 1 if
  /// they go together alike, and a half if they do so half or twice as strongly. This must be clear.
  [[nodiscard]] double kept_by(const Residuals& other) const;

 private:
  Matrix<double> cells_;
  double rows_;
  double squares_ = 0;
  /// The mean and the variance of `squares_` under independence.
  double noise_ = 0;
  double noise_variance_ = 0;
};

/// Two columns that clearly go together in the training table.
struct Dependence {
  double strength = 0;
  double kept_by_release = 0;
  std::optional<double> kept_by_holdout;
};

/// The mean of what the release keeps, as a share of what the holdout does, within 0 and 1. None if there is
/// no dependence that the holdout bears out.
std::optional<double> structure_kept(std::span<const Dependence> dependences);

}  // namespace synthwatch
