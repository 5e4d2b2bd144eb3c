#include "space/density.hpp"

#include <cmath>
#include <numbers>

namespace synthwatch {

double silverman_factor(std::size_t rows, std::size_t dimensions) {
  const auto width = static_cast<double>(dimensions);
  return std::pow(static_cast<double>(rows) * (width + 2) / 4, -1 / (width + 4));
}

KernelDensity::KernelDensity(const Matrix<float>& rows, double bandwidth)
    : KernelDensity(rows, whitening(rows), bandwidth) {}

KernelDensity::KernelDensity(const Matrix<float>& rows, const LinearMap& whitened, double bandwidth)
    : factor(bandwidth * silverman_factor(rows.rows(), whitened.dimensions())),
      to_unit(whitened.scaled(1 / factor)),
      centres({to_unit(rows)}),
      log_normaliser(to_unit.log_volume - std::log(static_cast<double>(rows.rows())) -
                     static_cast<double>(to_unit.dimensions()) * std::log(2 * std::numbers::pi) / 2) {}

std::vector<double> KernelDensity::log_density(const Matrix<float>& rows) const {
  std::vector<double> densities = centres.log_sums({to_unit(rows)});
  for (double& density : densities) density += log_normaliser;
  return densities;
}

}  // namespace synthwatch
