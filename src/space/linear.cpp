#include "space/linear.hpp"

#include <cmath>

#include "kernels/product.hpp"
#include "kernels/scan.hpp"
#include "stats/linear_algebra.hpp"

namespace synthwatch {
namespace {

/// Directions with less than this share of the largest variance are the rounding of floats.
constexpr double negligible_variance = 1e-10;

}  // namespace

Matrix<float> LinearMap::operator()(const Matrix<float>& rows) const {
  Matrix<float> centred = rows;
  for (std::size_t row = 0; row < rows.rows(); ++row) {
    std::ranges::transform(rows.row(row), centre, centred.row(row).begin(), std::minus());
  }
  Matrix<float> mapped = multiply(centred, axes);
  for (float& cell : mapped.values()) cell = std::min(std::max(cell, -largest_cell), largest_cell);
  return mapped;
}

LinearMap LinearMap::scaled(double factor) const {
  LinearMap map = *this;
  for (float& cell : map.axes.values()) cell = static_cast<float>(cell * factor);
  map.log_volume += static_cast<double>(dimensions()) * std::log(factor);
  return map;
}

LinearMap whitening(const Matrix<float>& rows) {
  // Working on the correlations keeps one wide column from making the others look negligible.
  const Correlations fitted = correlations(rows);
  const Spectrum& found = fitted.spectrum;
  const std::size_t rank = std::ranges::count_if(
      found.values, [&](double value) { return value > negligible_variance * found.values[0]; });
  LinearMap map{{fitted.mean.begin(), fitted.mean.end()}, {rows.columns(), rank}};
  for (std::size_t i = 0; i < rows.columns(); ++i) {
    for (std::size_t j = 0; j < rank; ++j)
      map.axes(i, j) = static_cast<float>(found.axes(i, j) * (fitted.scales[i] / std::sqrt(found.values[j])));
  }
  for (const double scale : fitted.scales) map.log_volume += scale > 0 ? std::log(scale) : 0;
  for (std::size_t j = 0; j < rank; ++j) map.log_volume -= std::log(found.values[j]) / 2;
  return map;
}

}  // namespace synthwatch
