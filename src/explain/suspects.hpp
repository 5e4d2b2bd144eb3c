#pragma once

#include <span>

#include "attacks/membership/attacks.hpp"
#include "stats/labels.hpp"

namespace synthwatch {

/// The head of an attack's ranking in which members are most clearly too many.
struct SuspectedMembers {
  /// Their excess in standard errors. It is the largest of many, so chance alone gives about 3.
  double z = 0;
  /// The members in that head, highest score first.
  Indices members;
};

SuspectedMembers suspects_of(std::span<const double> scores, const Labels& labels);

struct Witness {
  const ScoredAttack* attack;
  SuspectedMembers suspects;
};

/// The attacks that ran and that point to a mechanism, strongest first.
std::vector<Witness> witnesses_among(const std::vector<ScoredAttack>& attacks, const Labels& labels);

}  // namespace synthwatch
