#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<AttackersFigures> assess_attackers(const Case& audited);
Passage describe(const AttackersFigures& figures, const AuditResult& result);

/// Throws if the population is smaller than the real table.
void check_population(const Case& audited);

inline SectionDefinition<AttackersFigures> definition_of(const Section<AttackersFigures>& /*section*/) {
  return {.title = "To whom", .assess = assess_attackers, .leads = true};
}

}  // namespace synthwatch
