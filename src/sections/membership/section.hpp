#pragma once

#include "sections/section.hpp"

namespace synthwatch {

Assessed<MembershipFigures> assess_membership(const Case& audited);
Passage describe(const MembershipFigures& figures, const AuditResult& result);

std::vector<AnyPlot> membership_plots(const MembershipFigures& figures);

inline SectionDefinition<MembershipFigures> definition_of(const Section<MembershipFigures>& /*section*/) {
  return {.title = "Membership", .assess = assess_membership, .leads = true};
}

}  // namespace synthwatch
