#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/sequences.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

/// An attack that recognises the holdout's people in the release.
struct HoldoutExposure {
  /// The shares of those people that it recognises in the release and in the training table.
  double in_release = 0;
  double by_chance = 0;
  /// The columns that it uses. Empty for whole rows.
  Indices columns;
};

/// A generator that saw the holdout leaves members and non-members alike, however much it leaks. So this
/// attacks the holdout's people twice: with the release, and with as many training rows standing in for it.
/// Those are independent of the holdout, and a release that never saw it can do no better. It tries whole
/// rows, and each of the `subsets` of columns.
std::optional<HoldoutExposure> find_holdout_exposure(const TypedTable& train, const TypedTable& release,
                                                     const TypedTable& holdout, std::uint64_t seed,
                                                     std::span<const Indices> subsets = {});

}  // namespace synthwatch
