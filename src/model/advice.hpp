#pragma once

#include <string>
#include <vector>

#include "synthwatch/result.hpp"

namespace synthwatch {

struct Step {
  /// An imperative, without a full stop.
  std::string lead;
  std::string text;
};

/// What to do next: three steps at most. After a leak they follow from its mechanism.
std::vector<Step> advice_for(const AuditResult& result);

/// The mechanism and the columns of a finding in plain words. Without a mechanism, what its kind means.
std::string cause_of(const Finding& finding);

}  // namespace synthwatch
