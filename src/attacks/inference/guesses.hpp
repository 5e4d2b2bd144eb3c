#pragma once

#include <vector>

#include "space/gower.hpp"

// Attribute inference: a target's secret is guessed from the rows that are nearest on the known columns.
namespace synthwatch {

struct InferenceTask {
  Indices known;
  /// Either none of them is known, or all are and each is left out in its turn.
  Indices secrets;
};

/// A guess of each secret (outer) for each target (inner), from the k nearest rows of `base`: their commonest
/// level or their mean. Of equally common levels the nearest wins. A missing value is guessed if most have
/// one.
std::vector<std::vector<double>> guess_secrets(const Gower& gower, const Frame& targets, const Frame& base,
                                               const InferenceTask& task, std::size_t k);

/// 1 for each target whose guess is right, else 0. A level, a code or a missing value must be equal, and a
/// measurement within 5% of the guess. Where that would span a quarter of the column's range, as with years
/// or latitudes, it must be within 5% of the range.
std::vector<double> right_guesses(const Gower& gower, const Frame& targets, std::size_t secret,
                                  std::span<const double> guesses);

/// For each target, 0 or 1 for a level or a code, and Gower's term for a measurement.
std::vector<double> guess_errors(const Gower& gower, const Frame& targets, std::size_t secret,
                                 std::span<const double> guesses);

/// What an attacker who knows nothing of the target would guess. Of equally common values, the smallest.
double commonest_value(const Series& series);

}  // namespace synthwatch
