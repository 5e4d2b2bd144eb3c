#pragma once

#include <array>

#include "generators/jitter.hpp"
#include "sections/case.hpp"
#include "synthwatch/demo.hpp"

namespace synthwatch {

/// Independent samples of the simulated trial under one schema.
struct Trial {
  Frame train;
  Frame holdout;
  Frame reference;
  /// A release that cannot leak.
  Frame fresh;

  explicit Trial(std::size_t rows, std::uint64_t seed = 1) : Trial(rows, rows, seed) {}

  Trial(std::size_t train_rows, std::size_t holdout_rows, std::uint64_t seed) {
    const std::array tables{simulate_trial(train_rows, 4 * seed), simulate_trial(holdout_rows, 4 * seed + 1),
                            simulate_trial(holdout_rows, 4 * seed + 2),
                            simulate_trial(train_rows, 4 * seed + 3)};
    const Dataset data = align(std::array{&tables[0], &tables[1], &tables[2], &tables[3]}, 4, {});
    train = data.tables[0].features;
    holdout = data.tables[1].features;
    reference = data.tables[2].features;
    fresh = data.tables[3].features;
  }

  /// The training rows with noise of this many standard deviations on each measurement.
  [[nodiscard]] Frame leaking(double noise = 0.1) const { return jitter(train, noise, 1); }

  [[nodiscard]] AuditInputs inputs(const Frame& release) const {
    return {to_table(train), to_table(release), to_table(holdout)};
  }
};

inline bool has_finding(const AuditResult& result, FindingKind kind) {
  return std::ranges::count(result.findings, kind, &Finding::kind) > 0;
}

}  // namespace synthwatch
