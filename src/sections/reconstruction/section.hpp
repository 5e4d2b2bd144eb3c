#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<ReconstructionFigures> assess_reconstruction(const Case& audited);
Passage describe(const ReconstructionFigures& figures, const AuditResult& result);

inline SectionDefinition<ReconstructionFigures> definition_of(
    const Section<ReconstructionFigures>& /*section*/) {
  return {.title = "Reconstruction", .assess = assess_reconstruction, .takes_rows = true};
}

}  // namespace synthwatch
