#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "synthwatch/estimate.hpp"
#include "synthwatch/knowledge.hpp"

namespace synthwatch {

struct LinkageAttack {
  /// The share of its guesses that join a release row to its true seed.
  Estimate rate;
  /// The same among its most confident tenth.
  Estimate confident_rate;
  std::size_t guesses = 0;
  Knowledge attacker = Knowledge::none;
};

struct LinkageFigures {
  /// Whether the release was simulated with the declared method. The figures are then about the method only.
  bool simulated = false;
  /// The rows of the real table and of the release that was measured.
  std::size_t real_rows = 0;
  std::size_t release_rows = 0;
  Named<LinkageAttack> attacks;
  /// The attack with the highest rate, `random` aside.
  std::string headline;
  /// Against permuted links, allowing for all the attacks. None for a simulated release.
  std::optional<double> p_value;
};

}  // namespace synthwatch
