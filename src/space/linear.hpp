#pragma once

#include <span>
#include <vector>

#include "base/matrix.hpp"

namespace synthwatch {

/// row -> (row - centre) * axes
struct LinearMap {
  std::vector<float> centre;
  Matrix<float> axes;
  /// ln of the factor by which volumes grow.
  double log_volume = 0;

  [[nodiscard]] std::size_t dimensions() const { return axes.columns(); }
  /// Equal rows stay equal, and cells stay within `largest_cell`.
  [[nodiscard]] Matrix<float> operator()(const Matrix<float>& rows) const;
  [[nodiscard]] LinearMap scaled(double factor) const;
};

/// The map under which `rows` have unit covariance. Constant and collinear directions are dropped.
LinearMap whitening(const Matrix<float>& rows);

}  // namespace synthwatch
