#pragma once

#include <string>

namespace synthwatch {

/// What an attacker holds. Every attacker also holds the record of the person whom they look for.
enum class Knowledge {
  none,  ///< There is no attacker, as in a finding about the holdout.
  release,
  reference,   ///< Real rows that the generator never saw.
  candidates,  ///< A list of people that includes the members.
  labels,      ///< That list, and who is a member for most of the others.
  generator,   ///< A reference, and the generator to run on it.
  generator_alone,
  real_table,
  real_table_and_generator,
  one_row,
  one_row_and_generator,
  known_columns,
  two_tables,
};

/// Completes "The attacker holds ...". report.json has these words.
std::string describe(Knowledge knowledge);

}  // namespace synthwatch
