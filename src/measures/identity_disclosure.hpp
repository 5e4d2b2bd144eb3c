#pragma once

#include "stats/labels.hpp"
#include "synthwatch/results/attackers.hpp"
#include "table/frame.hpp"

// The identity disclosure risk of El Emam, Mosquera and Bass (JMIR 22(11) e23139, 2020):
//
//   max( (1/N) sum I R / f,  (1/n) sum I R / F )
//
// over the n members of a population of N. A person's class is those who share their known columns: f in the
// training table and F in the population. I is 1 if a release row is in the class, and R is 1 if such rows
// tell something new about the person. The attacker may also coarsen the columns or drop one, and each person
// counts with the worst of those. docs/statistics.md says what is assumed.
namespace synthwatch {

/// Each frame has a row for each person, and the same columns.
struct DisclosureTask {
  const Frame& train;
  const Frame& release;
  /// The people over whom the sums are averaged. A non-member counts as if added to the training table.
  const Frame& targets;
  const Labels& labels;
  Indices known;
  Indices secret;
  /// No fewer than the training table's rows.
  std::size_t population = 0;
};

IdentityDisclosure identity_disclosure(const DisclosureTask& task);

}  // namespace synthwatch
