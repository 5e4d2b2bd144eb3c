#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<EpsilonFigures> assess_epsilon(const Case& audited);
Passage describe(const EpsilonFigures& figures, const AuditResult& result);

inline SectionDefinition<EpsilonFigures> definition_of(const Section<EpsilonFigures>& /*section*/) {
  return {.title = "Privacy claim", .assess = assess_epsilon, .always_runs = true};
}

}  // namespace synthwatch
