#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<UtilityFigures> assess_utility(const Case& audited);
Passage describe(const UtilityFigures& figures, const AuditResult& result);

inline SectionDefinition<UtilityFigures> definition_of(const Section<UtilityFigures>& /*section*/) {
  return {.title = "Utility", .assess = assess_utility, .takes_rows = true};
}

}  // namespace synthwatch
