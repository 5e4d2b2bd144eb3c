#pragma once

#include <span>
#include <vector>

#include "generators/aim/model.hpp"

namespace synthwatch {

/// A marginal with noise. It is public.
struct Measurement {
  Indices columns;
  std::vector<double> counts;
  /// The standard deviation of the noise on each count.
  double noise = 0;
};

/// Adds a measurement, or averages it into an earlier one of the same columns.
void add_measurement(std::vector<Measurement>& measurements, Measurement added);

/// Moves one marginal of the model most of the way to its measurement, which spares `fit_model` many steps.
void lean_towards(GraphicalModel& model, const Measurement& measurement, double rows);

/// Moves the model towards the weighted least-squares fit of the measurements, for a table of so many rows,
/// by at most so many steps of mirror descent with momentum. Their columns must be connected.
void fit_model(GraphicalModel& model, std::span<const Measurement> measurements, double rows,
               std::size_t steps);

}  // namespace synthwatch
