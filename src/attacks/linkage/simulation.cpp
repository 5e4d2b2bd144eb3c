#include "attacks/linkage/simulation.hpp"

#include "generators/level_tally.hpp"
#include "kernels/gaussian_sums.hpp"
#include "stats/ellipsoid.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t simulations = 200;
/// In squared standard deviations of a column. It keeps a singular covariance usable.
constexpr double least_variance = 1e-5;

/// Avatar draws each level independently of the numbers, so levels enter by their simulated shares.
std::vector<double> gaussian_logs(const Points& simulated, const Points& queries) {
  constexpr std::size_t most_numbers = 32;
  const std::size_t numbers = simulated.cells.columns() - simulated.codes;
  Matrix<float> leading(simulations, std::min(numbers, most_numbers));
  for (std::size_t i = 0; i < simulations; ++i)
    std::ranges::copy(simulated.cells.row(i).first(leading.columns()), leading.row(i).begin());
  Moments fitted = moments(leading);
  for (std::size_t i = 0; i < leading.columns(); ++i)
    fitted.covariance(i, i) = 1.05 * fitted.covariance(i, i) + least_variance;
  const Ellipsoid shape(fitted, first_indices(leading.columns()));
  auto logs =
      tabulate(queries.rows(), [&](std::size_t i) { return shape.log_gaussian(queries.cells.row(i)); });
  LevelTally counts;
  for (std::size_t column = numbers; column < simulated.cells.columns(); ++column) {
    counts.clear();
    for (std::size_t i = 0; i < simulations; ++i) counts.add(simulated.cells(i, column));
    for (std::size_t i = 0; i < logs.size(); ++i)
      logs[i] += std::log(counts.weight_of(queries.cells(i, column)) + 0.5);
  }
  return logs;
}

/// Scott's bandwidth for each number. An unequal level divides a kernel by e^3.
std::vector<double> kernel_logs(Points simulated, Points queries) {
  const std::size_t numbers = simulated.cells.columns() - simulated.codes;
  const double factor = std::pow(simulations, -1 / (static_cast<double>(numbers) + 4));
  double log_volume = 0;
  for (std::size_t column = 0; column < numbers; ++column) {
    const double spread = standard_deviation(
        tabulate(simulations, [&](std::size_t i) -> double { return simulated.cells(i, column); }));
    const double bandwidth = std::max(factor * spread, std::sqrt(least_variance));
    log_volume += std::log(bandwidth);
    for (Matrix<float>* cells : {&simulated.cells, &queries.cells}) {
      for (std::size_t i = 0; i < cells->rows(); ++i)
        (*cells)(i, column) = to_cell((*cells)(i, column) / bandwidth);
    }
  }
  queries.mismatch = 6;
  std::vector<double> logs = GaussianSums(simulated).log_sums(queries);
  for (double& log : logs) log -= log_volume;
  return logs;
}

}  // namespace

std::vector<double> simulated_log_densities(const SeededGenerator& generator, Method method, const Seed& seed,
                                            const MixedSpace& space, const Points& queries, Random& random) {
  Points simulated = space.blank(simulations);
  std::vector<double> cells(seed.cells.size());
  for (std::size_t i = 0; i < simulations; ++i) {
    generator.draw(seed, random, cells);
    space.place(cells, simulated.cells.row(i));
  }
  return method == Method::avatar ? gaussian_logs(simulated, queries)
                                  : kernel_logs(std::move(simulated), queries);
}

}  // namespace synthwatch
