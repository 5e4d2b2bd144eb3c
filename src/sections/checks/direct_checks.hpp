#pragma once

#include "measures/matches.hpp"
#include "measures/row_order.hpp"
#include "options/option.hpp"
#include "sections/case.hpp"
#include "sections/evidence.hpp"

// The parts of the `checks` section. Each adds its tests to `evidence` and returns its figures.
namespace synthwatch {

/// Below this p-value the figures mark a check as failed and its rows are flagged. The verdict sets its own
/// levels.
inline constexpr double flagging_p_value = 0.001;

/// All of them, on the rows of one table...
Assessed<ChecksFigures> check_table(const Case& audited);
/// ...or on persons.
Assessed<ChecksFigures> check_persons(const Case& audited);

Reappearance check_copies(const Case& audited, bool holdout_is_fit, Evidence& evidence);
/// Needs a holdout.
NearCopies check_near_copies(const Case& audited, Evidence& evidence);
Named<IdentifierCheck> check_identifiers(const Case& audited, bool holdout_is_fit, Evidence& evidence);
Section<RowOrderCheck> check_row_order(const Case& audited, Evidence& evidence);

/// Adds the test of an alignment, and returns whether it is clear.
bool test_alignment(const OrderEvidence& order, FindingKind kind, const std::string& message,
                    const std::vector<std::string>& columns, Evidence& evidence);

/// Stops a pass if part of the release was not examined.
void check_coverage(const Dataset& data, Evidence& evidence);

/// Adds both tests of keys that come back in the release, as `finding`, and returns whether
/// they clearly do. The holdout is a control only if `has_fit_holdout`.
bool test_matches(const Matches& matches, Finding finding, bool has_fit_holdout, Evidence& evidence);

/// "against 2% of the holdout", or the twin rate in its place.
std::string chance_clause(const Reappearance& figures, bool has_fit_holdout);

}  // namespace synthwatch
