#include "generators/aim/fit.hpp"

#include <cmath>

#include "base/parallel.hpp"

namespace synthwatch {
namespace {

/// The step grows a little while the loss falls, and shrinks much when it rises.
constexpr double step_growth = 1.1;
constexpr double step_cut = 0.5;
/// No factor of a step is further from 1 than exp of this, so that their products stay in range.
constexpr double largest_exponent = 5;
/// The loss is half a chi-squared statistic. A step that gains less than this fits nothing that matters...
constexpr double negligible_gain = 0.002;
/// ...unless the momentum has not yet had this many steps to build up.
constexpr std::size_t steps_to_gather_speed = 10;

struct Slope {
  double loss = 0;
  /// By measurement, the loss's derivative by each count.
  GraphicalModel::Tables gradients;
};

Slope slope_at(const GraphicalModel& model, std::span<const Measurement> measurements,
               std::span<const Placement> placements, double rows) {
  Slope slope;
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    const double precision = 1 / (measurements[i].noise * measurements[i].noise);
    std::vector<double>& gradient = slope.gradients.emplace_back(model.marginal(placements[i]));
    for (std::size_t cell = 0; cell < gradient.size(); ++cell) {
      const double residual = rows * gradient[cell] - measurements[i].counts[cell];
      gradient[cell] = precision * residual;
      slope.loss += precision * residual * residual / 2;
    }
  }
  return slope;
}

/// About the inverse of the loss's curvature, which is greatest along the column that was measured most.
double first_step(std::span<const Measurement> measurements, double rows) {
  std::vector<double> precisions;
  for (const Measurement& measurement : measurements) {
    for (const std::size_t column : measurement.columns) {
      precisions.resize(std::max(precisions.size(), column + 1));
      precisions[column] += 1 / (measurement.noise * measurement.noise);
    }
  }
  return 4 / (rows * std::ranges::max(precisions));
}

}  // namespace

void add_measurement(std::vector<Measurement>& measurements, Measurement added) {
  const auto same = std::ranges::find(measurements, added.columns, &Measurement::columns);
  if (same == measurements.end()) return measurements.push_back(std::move(added));
  const double weight = same->noise * same->noise / (same->noise * same->noise + added.noise * added.noise);
  for (std::size_t cell = 0; cell < added.counts.size(); ++cell)
    same->counts[cell] = std::lerp(same->counts[cell], added.counts[cell], weight);
  same->noise = added.noise * std::sqrt(weight);
}

void lean_towards(GraphicalModel& model, const Measurement& measurement, double rows) {
  const Placement placement = model.place(measurement.columns);
  std::vector<double> factor = model.marginal(placement);
  // Adding the noise to both counts leaves alone the cells that it drowns.
  for (std::size_t cell = 0; cell < factor.size(); ++cell)
    factor[cell] = (std::max(0.0, measurement.counts[cell]) + measurement.noise) /
                   (rows * factor[cell] + measurement.noise);
  model.reweight({&placement, 1}, {factor});
}

void fit_model(GraphicalModel& model, std::span<const Measurement> measurements, double rows,
               std::size_t steps) {
  const auto placements =
      tabulate(measurements.size(), [&](std::size_t i) { return model.place(measurements[i].columns); });
  Slope slope = slope_at(model, measurements, placements, rows);
  GraphicalModel::Tables best = model.state();
  GraphicalModel::Tables velocities = slope.gradients;
  GraphicalModel::Tables factors = slope.gradients;
  double step = first_step(measurements, rows);
  std::size_t streak = 0;
  for (std::size_t taken = 0; taken < steps; ++taken) {
    check_cancelled();
    // Nesterov's momentum, which starts afresh after a step that made things worse.
    const double momentum = static_cast<double>(streak) / static_cast<double>(streak + 3);
    for (std::size_t i = 0; i < factors.size(); ++i) {
      for (std::size_t cell = 0; cell < factors[i].size(); ++cell) {
        const double push = -step * slope.gradients[i][cell];
        velocities[i][cell] = momentum * velocities[i][cell] + push;
        factors[i][cell] =
            std::exp(std::clamp(momentum * velocities[i][cell] + push, -largest_exponent, largest_exponent));
      }
    }
    model.reweight(placements, factors);
    Slope next = slope_at(model, measurements, placements, rows);
    const double gain = slope.loss - next.loss;
    if (!(gain >= 0)) {
      model.restore(best);
      step *= step_cut;
      streak = 0;
      continue;
    }
    if (gain < negligible_gain && streak >= steps_to_gather_speed) return;
    best = model.state();
    slope = std::move(next);
    step *= step_growth;
    ++streak;
  }
  if (streak == 0) model.reweight({}, {});
}

}  // namespace synthwatch
