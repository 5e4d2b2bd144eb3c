#pragma once

#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "base/sequences.hpp"

namespace synthwatch {

/// Logistic regression for labels of 0 and 1, minimising the log loss plus ridge * |weights|^2 / 2. Features
/// should be of about unit size.
class Logistic {
 public:
  Logistic(const Matrix<float>& features, std::span<const float> labels, double ridge);

  /// For many standard normal features that rise with the label, of which a few may carry all the evidence.
  /// An equal ridge would spread their weight over the rest, so each feature gets its own: first by how well
  /// it does alone, then by its weight in that first fit. Both labels must occur.
  static Logistic favouring_few(const Matrix<float>& features, std::span<const float> labels);

  [[nodiscard]] std::vector<double> log_odds(const Matrix<float>& features) const;

  /// The `most` features with the largest weights, of either sign.
  [[nodiscard]] Indices weightiest(std::size_t most) const;

 private:
  explicit Logistic(std::size_t features) : weights_(features + 1) {}

  /// Goes on from the present weights.
  void fit(const Matrix<float>& features, std::span<const float> labels, std::span<const double> ridges);

  /// The intercept comes last.
  std::vector<double> weights_;
};

}  // namespace synthwatch
