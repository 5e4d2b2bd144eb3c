#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<DistancesFigures> assess_distances(const Case& audited);
Passage describe(const DistancesFigures& figures, const AuditResult& result);

inline SectionDefinition<DistancesFigures> definition_of(const Section<DistancesFigures>& /*section*/) {
  return {.title = "Distances", .assess = assess_distances, .takes_rows = true};
}

}  // namespace synthwatch
