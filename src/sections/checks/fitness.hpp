#pragma once

#include <optional>
#include <string>

#include "sections/case.hpp"

namespace synthwatch {

struct Fitness {
  FitnessCheck figures;
  /// Why the table is unfit, and the remedy.
  std::optional<Finding> fault;
};

/// Checks, without the release, that `unseen` holds other people from the training table's population. `role`
/// is "holdout" or "reference".
Fitness check_fitness(const TypedTable& train, const TypedTable& unseen, const std::string& role,
                      std::uint64_t seed);

/// A fault if the reference shares rows with the holdout, which would make non-members look unlike the
/// release.
std::optional<Finding> check_apart(const TypedTable& holdout, const TypedTable& reference);

}  // namespace synthwatch
