#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "synthwatch/estimate.hpp"
#include "synthwatch/knowledge.hpp"

namespace synthwatch {

/// One attack under one of the three criteria. Without a holdout it has no control and no risk.
struct Risk {
  /// The rate of success on members.
  Estimate attack;
  /// The rate of success on non-members.
  std::optional<Estimate> control;
  /// (attack - control) / (1 - control), within [0, 1].
  std::optional<Estimate> risk;
};

/// What singling out, linkability and inference each report.
struct CriterionFigures {
  Knowledge attacker = Knowledge::none;
  /// The numbers of targets.
  std::size_t members = 0;
  std::size_t non_members = 0;
  /// Each attack that was tried, with intervals that hold for it alone.
  Named<Risk> attacks;
  /// The attack whose risk has the highest lower limit.
  std::string worst_attack;
  /// Its figures, with intervals that hold for all the attacks at once.
  Risk worst;
};

}  // namespace synthwatch
