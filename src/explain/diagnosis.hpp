#pragma once

#include <string>
#include <vector>

#include "explain/suspects.hpp"
#include "sections/case.hpp"

namespace synthwatch {

/// Why the membership attacks succeed.
struct Diagnosis {
  Mechanism mechanism = Mechanism::unknown;
  /// Strongest first.
  std::vector<std::string> columns;
};

/// Each built-in attack looks for one mechanism. Of those that do about as well as the best, the one that
/// assumes least is taken, and the columns are then measured one by one. Nothing is diagnosed unless an
/// attack is clear of chance, which takes less if a membership leak `is_proven`.
Diagnosis diagnose(const Case& audited, const std::vector<Witness>& witnesses, bool is_proven);

}  // namespace synthwatch
