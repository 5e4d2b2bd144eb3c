#pragma once

#include <cstddef>
#include <span>

// Tests of whether the largest few of some values, the suspects, stand out from others, the controls. Both
// lists descend. By chance a value at any height is a suspect `odds` times as often as it is a control.
namespace synthwatch {

struct Standouts {
  /// How many of the first suspects.
  std::size_t count = 0;
  /// Allows for the choice of `count`.
  double p_value = 1;
};

/// The chance of this many suspects or more among the suspects and controls together. It is 1 unless they are
/// also three times too many, so that a slight excess in a large table is nothing.
double p_of_excess(std::size_t suspects, std::size_t controls, double odds);

/// By their number at the top of the joint order. It assumes nothing about the values.
Standouts outnumbering(std::span<const double> suspects, std::span<const double> controls, double odds);

/// By how far they lie beyond the largest control, where the controls' tail falls off exponentially. This can
/// tell from a single suspect, but is fooled by a rare second population that no control comes from.
Standouts outreaching(std::span<const double> suspects, std::span<const double> controls, double odds);

}  // namespace synthwatch
