#pragma once

#include "sections/case.hpp"

namespace synthwatch {

/// Gives each leak of a decided result its mechanism, its columns and its cause, and measures what changing
/// the largest one's columns would leave. It changes no verdict and no size.
void explain(const Case& audited, AuditResult& result);

}  // namespace synthwatch
