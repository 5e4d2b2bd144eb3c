#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stats/permutation.hpp"
#include "synthwatch/result.hpp"

namespace synthwatch {

struct Case;

/// Members against non-members, for the one permutation test. It needs a holdout.
struct Comparison {
  Outcome outcome;
  /// The outcome's values on other tables, or none if it cannot be had there. The holdout control calls it.
  std::function<std::vector<double>(const Case&)> compute;
  /// The kind, message, attacker and size, should the outcome be the significant one. It is called after the
  /// section has returned, while the `Case` still lives.
  std::function<Finding()> finding;
};

/// Comparisons of which the clearest speaks for all.
using Family = std::vector<Comparison>;

/// A test with a control of its own. All tests of one kind divide that kind's share of the error rate.
struct DirectTest {
  /// Counts if `p_value` is small enough. One with no p-value counts as it is.
  Finding finding;
  /// Whether an unfit holdout voids it.
  bool needs_holdout = false;
};

/// Training rows that a direct check names, for the records.
struct RowFlag {
  std::string name;
  Indices rows;
};

/// What a section hands to the verdict. No section decides anything.
struct Evidence {
  std::vector<Family> families;
  /// Those that run only because the user named columns. They are tested apart, so as not to dilute the rest.
  std::vector<Family> named_families;
  std::vector<DirectTest> direct_tests;
  /// Each makes `no_leak_found` impossible: something that should have been tested could not be.
  std::vector<std::string> limits;
  /// Each makes the holdout unfit.
  std::vector<Finding> holdout_faults;
  std::vector<RowFlag> flags;
  /// The largest share of the members that the membership attacks might have picked out unnoticed.
  std::optional<double> missed_leak;

  /// Adds another section's.
  void add(Evidence other);
};

template <class Figures>
struct Assessed {
  Section<Figures> section;
  Evidence evidence;
};

/// `why` also says what would enable the section.
template <class Figures>
Assessed<Figures> not_assessed(const std::string& why) {
  return {.section = {.not_assessed = why}};
}

/// Why a comparison could not run, and the remedy.
std::string needs_holdout();
/// The same for the verdict, with a warning against splitting after generating.
std::string missing_holdout_limit();

}  // namespace synthwatch
