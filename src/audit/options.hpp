#pragma once

#include "synthwatch/audit.hpp"
#include "table/frame.hpp"

// Each throws `Error`, so that a misspelt name or a value out of range is refused before the work starts.
namespace synthwatch {

void check_options(const AuditOptions& options);

/// The options as the attacks see them. A private generator has no seeds for them to know, so declaring one
/// makes its guarantee the claim to test, unless there is another.
AuditOptions attack_options(AuditOptions options);

/// The options that name columns.
void check_columns(const Frame& features, const AuditOptions& options);

}  // namespace synthwatch
