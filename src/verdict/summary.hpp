#pragma once

#include "synthwatch/result.hpp"

namespace synthwatch {

/// The verdict in a sentence or two. The rest of the result must be complete.
std::string summary_of(const AuditResult& result);

}  // namespace synthwatch
