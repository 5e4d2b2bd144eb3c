#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "synthwatch/estimate.hpp"

namespace synthwatch {

/// What one attacker achieves with the best of the attacks that are open to them.
struct Rung {
  /// The attack that was chosen most often. Each target is scored by the one that did best on other people.
  std::string attack;
  /// The share of the members picked out at 1% false alarms. Guessing gives 1%.
  Estimate picked_out;
  /// With a population: the share of those named who are members, if all of the population is tried.
  std::optional<Estimate> precision;
};

/// El Emam, Mosquera and Bass's measure: the chance that a person is matched to a release row by their known
/// columns, that the match is to them, and that it tells something new about them.
struct IdentityDisclosure {
  /// The interval is that of sampling. It does not allow for the estimate of the population's class sizes.
  Estimate risk;
  /// The same for people whom the generator never saw. None without a holdout.
  std::optional<Estimate> control;
  /// The risk if nobody outside the training table shared a member's known columns.
  double at_most = 0;
  /// The customary limit. It plays no part in the verdict.
  double threshold = 0.09;
};

struct PopulationFigures {
  std::size_t size = 0;
  /// The share of the population that is in the training table: how often a blind guess is right.
  double member_share = 0;
  /// A lower limit on the precision of the strongest attacker, if they name only their surest cases.
  std::optional<double> least_precision_of_surest;
  Section<IdentityDisclosure> identity_disclosure;
};

/// Three attackers, each of whom holds the release and knows more than the one before.
struct AttackersFigures {
  /// The columns that the first one knows.
  std::vector<std::string> known;
  Section<Rung> known_columns;
  /// Knows all of one person's record.
  Section<Rung> whole_record;
  /// Also holds the records of the other candidates, and may know which of those are members.
  Section<Rung> candidates;
  Section<PopulationFigures> population;
};

}  // namespace synthwatch
