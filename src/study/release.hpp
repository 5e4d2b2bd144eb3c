#pragma once

#include <string>

#include "synthwatch/assess.hpp"

namespace synthwatch {

/// Runs a generator on all the rows, and every check that needs no holdout on the bytes of its file. The
/// generator is the options' built-in one, or else the outside one of this name. One that fails clears
/// nothing, and adds a line to `failures`.
AssessedRelease release_all_rows(const Table& real, const std::string& outside, const AuditOptions& options,
                                 const AssessOptions& study, std::vector<std::string>& failures);

}  // namespace synthwatch
