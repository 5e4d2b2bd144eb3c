#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<LinkageFigures> assess_linkage(const Case& audited);
Passage describe(const LinkageFigures& figures, const AuditResult& result);

inline SectionDefinition<LinkageFigures> definition_of(const Section<LinkageFigures>& /*section*/) {
  return {.title = "Linkage", .assess = assess_linkage, .takes_rows = true};
}

}  // namespace synthwatch
