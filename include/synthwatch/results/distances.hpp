#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "synthwatch/estimate.hpp"
#include "synthwatch/knowledge.hpp"

namespace synthwatch {

struct DistanceMetric {
  double value = 0;
  /// The same for holdout rows in place of release rows, where that has a meaning.
  std::optional<double> holdout;
  /// Avatar's vendor passes a release whose value is above this.
  double pass_mark = 0;
  bool passes = false;
};

/// The metrics that vendors quote. They are no evidence either way.
struct DistancesFigures {
  /// What is needed to compute them.
  Knowledge attacker = Knowledge::none;
  /// The dimensions of the projection in which distances are taken.
  std::size_t components = 0;
  /// `dcr` and `nndr`; with true links also `local_cloaking` and `hidden_rate`.
  Named<DistanceMetric> metrics;
};

}  // namespace synthwatch
