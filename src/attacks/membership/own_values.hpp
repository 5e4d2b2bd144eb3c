#pragma once

#include "attacks/membership/view.hpp"

namespace synthwatch {

inline constexpr const char* own_values_attack = "own_values";

/// Looks up each of a target's measurements in the release, and weighs a hit by how few of the values around
/// it are there. It is what `shared_values` leaves to an attacker who holds no other candidate, so `combined`
/// has no use for it.
Scores own_values(const View& view);

}  // namespace synthwatch
