#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<SinglingOutFigures> assess_singling_out(const Case& audited);
Passage describe(const SinglingOutFigures& figures, const AuditResult& result);

inline SectionDefinition<SinglingOutFigures> definition_of(const Section<SinglingOutFigures>& /*section*/) {
  return {.title = "Singling out", .assess = assess_singling_out, .leads = true};
}

}  // namespace synthwatch
