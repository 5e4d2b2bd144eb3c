#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<LinkabilityFigures> assess_linkability(const Case& audited);
Passage describe(const LinkabilityFigures& figures, const AuditResult& result);

inline SectionDefinition<LinkabilityFigures> definition_of(const Section<LinkabilityFigures>& /*section*/) {
  return {.title = "Linkability", .assess = assess_linkability, .leads = true};
}

}  // namespace synthwatch
