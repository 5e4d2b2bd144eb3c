#include "stats/linear_algebra.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include "base/parallel.hpp"
#include "base/sequences.hpp"

namespace synthwatch {
namespace {

/// Eigen's matrices are column-major, so it sees ours transposed.
Eigen::Map<const Eigen::MatrixXd> transposed_view(const Matrix<double>& matrix) {
  return {matrix.values().data(), static_cast<Eigen::Index>(matrix.columns()),
          static_cast<Eigen::Index>(matrix.rows())};
}

Eigen::Map<Eigen::MatrixXd> transposed_view(Matrix<double>& matrix) {
  return {matrix.values().data(), static_cast<Eigen::Index>(matrix.columns()),
          static_cast<Eigen::Index>(matrix.rows())};
}

std::vector<double> column_means(const Matrix<float>& rows) {
  std::vector<double> means(rows.columns());
  for (std::size_t row = 0; row < rows.rows(); ++row)
    std::ranges::transform(means, rows.row(row), means.begin(), std::plus());
  for (double& sum : means) sum /= static_cast<double>(std::max<std::size_t>(rows.rows(), 1));
  return means;
}

double covariance_divisor(const Matrix<float>& rows) {
  return static_cast<double>(std::max<std::size_t>(rows.rows(), 2) - 1);
}

double scale_for(double variance) {
  constexpr double least_variance = 1e-24;  // Below it, a column is constant but for rounding.
  return variance > least_variance ? 1 / std::sqrt(variance) : 0;
}

Correlations correlations_of_wide(const Matrix<float>& rows) {
  Correlations found{column_means(rows)};
  const double shrink = 1 / std::sqrt(covariance_divisor(rows));
  Matrix<double> cells(rows.rows(), rows.columns());
  for (std::size_t row = 0; row < rows.rows(); ++row)
    std::ranges::transform(rows.row(row), found.mean, cells.row(row).begin(), std::minus());
  Eigen::Map<Eigen::MatrixXd> by_column = transposed_view(cells);
  by_column *= shrink;
  const Eigen::VectorXd scales = by_column.rowwise().squaredNorm().unaryExpr(&scale_for);
  by_column.array().colwise() *= scales.array();
  found.scales.assign(scales.begin(), scales.end());
  found.spectrum = spectrum_of_wide(cells);
  return found;
}

}  // namespace

Spectrum spectrum(const Matrix<double>& symmetric) {
  const std::size_t size = symmetric.rows();
  Spectrum found{std::vector<double>(size), {size, size}};
  if (size == 0) return found;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(transposed_view(symmetric));
  for (std::size_t j = 0; j < size; ++j) {
    found.values[j] = solver.eigenvalues()(size - 1 - j);
    for (std::size_t i = 0; i < size; ++i) found.axes(i, j) = solver.eigenvectors()(i, size - 1 - j);
  }
  return found;
}

Spectrum spectrum_of_wide(const Matrix<double>& rows) {
  constexpr double null_share = 1e-12;  // Of the largest eigenvalue: the rounding of the products.
  Matrix<double> products(rows.rows(), rows.rows());
  transposed_view(products).noalias() = transposed_view(rows).transpose() * transposed_view(rows);
  check_cancelled();
  Spectrum dual = spectrum(products);
  check_cancelled();
  const double least = dual.values.empty() ? 0 : null_share * dual.values.front();
  std::erase_if(dual.values, [&](double value) { return value <= least; });
  Matrix<double> weights = dual.axes.first_columns(dual.values.size());
  for (std::size_t i = 0; i < weights.rows(); ++i) {
    for (std::size_t j = 0; j < weights.columns(); ++j) weights(i, j) /= std::sqrt(dual.values[j]);
  }
  Spectrum found{std::move(dual.values), {rows.columns(), weights.columns()}};
  transposed_view(found.axes).noalias() = transposed_view(weights) * transposed_view(rows).transpose();
  return found;
}

Moments moments(const Matrix<float>& rows) {
  const std::size_t width = rows.columns();
  Moments fitted{column_means(rows), {width, width}};
  if (rows.values().empty()) return fitted;

  Eigen::MatrixXd scatter = Eigen::MatrixXd::Zero(width, width);
  for (std::size_t begin = 0; begin < rows.rows(); begin += 256) {
    check_cancelled();
    Eigen::MatrixXd block(width, std::min<std::size_t>(256, rows.rows() - begin));
    for (Eigen::Index i = 0; i < block.cols(); ++i) {
      std::ranges::transform(rows.row(begin + i), fitted.mean, &block(0, i), std::minus());
    }
    scatter.selfadjointView<Eigen::Lower>().rankUpdate(block);
  }
  const double divisor = covariance_divisor(rows);
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < width; ++j)
      fitted.covariance(i, j) = scatter(std::max(i, j), std::min(i, j)) / divisor;
  }
  return fitted;
}

Correlations correlations(const Matrix<float>& rows) {
  const std::size_t width = rows.columns();
  if (width > rows.rows()) return correlations_of_wide(rows);
  Moments fitted = moments(rows);
  auto scales = tabulate(width, [&](std::size_t i) { return scale_for(fitted.covariance(i, i)); });
  for (std::size_t i = 0; i < width; ++i) {
    for (std::size_t j = 0; j < width; ++j) fitted.covariance(i, j) *= scales[i] * scales[j];
  }
  return {std::move(fitted.mean), std::move(scales), spectrum(fitted.covariance)};
}

std::vector<double> solve_symmetric(const Matrix<double>& matrix, std::span<const double> right) {
  const Eigen::VectorXd known =
      Eigen::Map<const Eigen::VectorXd>(right.data(), static_cast<Eigen::Index>(right.size()));
  const Eigen::VectorXd solved = Eigen::LDLT<Eigen::MatrixXd>(transposed_view(matrix)).solve(known);
  return {solved.begin(), solved.end()};
}

}  // namespace synthwatch
