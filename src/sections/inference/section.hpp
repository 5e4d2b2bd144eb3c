#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<InferenceFigures> assess_inference(const Case& audited);
Passage describe(const InferenceFigures& figures, const AuditResult& result);

inline SectionDefinition<InferenceFigures> definition_of(const Section<InferenceFigures>& /*section*/) {
  return {.title = "Inference", .assess = assess_inference, .leads = true};
}

}  // namespace synthwatch
