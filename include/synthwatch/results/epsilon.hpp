#pragma once

#include <cstddef>
#include <string>

#include "synthwatch/estimate.hpp"
#include "synthwatch/knowledge.hpp"
#include "synthwatch/unit.hpp"

namespace synthwatch {

/// A differential privacy claim against the one-run bound of Steinke, Nasr and Jagielski (2023).
struct EpsilonFigures {
  Knowledge attacker = Knowledge::none;
  double claimed_epsilon = 0;
  double claimed_delta = 0;
  /// False means "not refuted", never "confirmed".
  bool refuted = false;
  /// The generator's epsilon is at least this, at `confidence`.
  double lower_bound = 0;
  double confidence = 0;
  /// The bound that a faultless attack would give on these persons. No larger claim can be refuted.
  double ceiling = 0;
  /// Other persons than those who measure it chose the attack and its threshold.
  std::string attack;
  /// Whether it names members, or else non-members.
  bool names_members = true;
  /// The persons who measure it, those whom it names, and those named rightly.
  std::size_t persons = 0;
  std::size_t guesses = 0;
  std::size_t right_guesses = 0;
  /// The share that blind guesses get right.
  double chance = 0;
  /// What the claim and the bounds protect.
  Unit claimed_unit = Unit::person;
};

}  // namespace synthwatch
