#pragma once

#include <vector>

#include "generators/aim/fit.hpp"
#include "privacy/accountant.hpp"

namespace synthwatch {

/// The number of rows, from noisy counts that are each weighted by their precision.
class RowEstimate {
 public:
  /// Counts that between them hold every row once.
  void add(std::span<const double> counts, double noise);
  /// At least 1.
  [[nodiscard]] double rows() const { return std::max(1.0, weighted_sum_ / precision_); }

 private:
  double weighted_sum_ = 0;
  double precision_ = 0;
};

/// AIM's rounds (McKenna, Mullins, Sheldon and Miklau, arXiv:2201.12677): choose a marginal that the model
/// gets wrong, measure it, and fit again, until the budget is spent. `measurements` has one for each column.
GraphicalModel learn_model(const BinnedTable& real, std::vector<Measurement> measurements, RowEstimate& size,
                           Accountant& accountant);

}  // namespace synthwatch
