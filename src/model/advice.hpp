#pragma once

#include <span>
#include <string>
#include <vector>

#include "synthwatch/result.hpp"

namespace synthwatch {

struct Step {
  /// An imperative, without a full stop.
  std::string lead;
  std::string text;
};

/// Of findings that come largest first, those that explain the leak. A far smaller one usually is a side
/// effect of the largest, unless it is something real that was left in the file.
std::vector<Finding> main_findings(std::span<const Finding> findings);

/// What to do next: three steps at most. After a leak they follow from its mechanism.
std::vector<Step> advice_for(const AuditResult& result);

/// The mechanism and the columns of a finding in plain words. Without a mechanism, what its kind means.
std::string cause_of(const Finding& finding);

}  // namespace synthwatch
