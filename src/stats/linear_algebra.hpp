#pragma once

#include <span>
#include <vector>

#include "base/matrix.hpp"

// Small dense problems in double precision. This is the only use of Eigen.
namespace synthwatch {

/// The eigenvalues of a symmetric matrix, largest first, and the unit eigenvectors as the columns of `axes`.
struct Spectrum {
  std::vector<double> values;
  Matrix<double> axes;
};

Spectrum spectrum(const Matrix<double>& symmetric);

/// The spectrum of rows' * rows, without its null space. It works on rows * rows', which has the same
/// positive eigenvalues, so the cost is cubic in the rows and only linear in the columns.
Spectrum spectrum_of_wide(const Matrix<double>& rows);

/// Column means, and the covariance with the divisor n - 1.
struct Moments {
  std::vector<double> mean;
  Matrix<double> covariance;
};

Moments moments(const Matrix<float>& rows);

/// The principal axes of columns that are first scaled to unit variance.
struct Correlations {
  std::vector<double> mean;
  /// One over each standard deviation, or 0 for a constant column.
  std::vector<double> scales;
  /// It may lack the null space.
  Spectrum spectrum;
};

Correlations correlations(const Matrix<float>& rows);

/// x such that matrix * x = right, for a symmetric positive semi-definite matrix.
std::vector<double> solve_symmetric(const Matrix<double>& matrix, std::span<const double> right);

}  // namespace synthwatch
