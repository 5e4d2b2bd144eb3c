#pragma once

#include "sections/case.hpp"
#include "sections/evidence.hpp"

namespace synthwatch {

/// Every target, and every flagged training row that is not one, ordered by the headline attack's score.
Records make_records(const Case& audited, const Section<MembershipFigures>& membership,
                     const std::vector<RowFlag>& flags);

}  // namespace synthwatch
