#pragma once

#include <vector>

#include "kernels/gaussian_sums.hpp"
#include "space/linear.hpp"

namespace synthwatch {

/// Silverman's factor h for a kernel whose covariance is h^2 times the rows'.
double silverman_factor(std::size_t rows, std::size_t dimensions);

/// A Gaussian kernel density estimate with the full covariance of its rows.
struct KernelDensity {
  /// `bandwidth` multiplies Silverman's factor.
  KernelDensity(const Matrix<float>& rows, double bandwidth);

  [[nodiscard]] std::vector<double> log_density(const Matrix<float>& rows) const;

  double factor;
  /// Maps rows to the space in which the kernel is exp(-distance^2 / 2).
  LinearMap to_unit;
  GaussianSums centres;
  /// ln density = ln sum of kernels + this.
  double log_normaliser;

 private:
  KernelDensity(const Matrix<float>& rows, const LinearMap& whitened, double bandwidth);
};

}  // namespace synthwatch
