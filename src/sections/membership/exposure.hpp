#pragma once

#include "sections/evidence.hpp"
#include "sections/membership/scores.hpp"

namespace synthwatch {

struct ExposureStudy {
  Exposure figures;
  /// For each group searched: the attack within it, as figures and as a comparison that lacks its finding.
  std::vector<GroupRisk> groups;
  Family comparisons;
};

/// Looks past an attack's average, at those who can be named, at outliers and at subgroups.
ExposureStudy study_exposure(const Case& audited, const ScoredAttack& attack);

}  // namespace synthwatch
