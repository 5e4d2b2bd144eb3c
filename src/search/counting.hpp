#pragma once

#include <vector>

#include "search/finder.hpp"

namespace synthwatch {

/// Which texts merely count, as 1, 2, 3 and 04-010, 04-020 do. Any two counters meet, so they are no
/// evidence.
struct Counting {
  /// Nearly every text follows another by the same step.
  bool is_counter = false;
  /// For each text, whether it is one of a counter's or lies in a long run. Real values among them stay out.
  std::vector<bool> counts;
};

Counting find_counting(const Texts& texts);

}  // namespace synthwatch
