#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<ChecksFigures> assess_checks(const Case& audited);
Passage describe(const ChecksFigures& figures, const AuditResult& result);

inline SectionDefinition<ChecksFigures> definition_of(const Section<ChecksFigures>& /*section*/) {
  return {.title = "Direct checks", .assess = assess_checks};
}

}  // namespace synthwatch
