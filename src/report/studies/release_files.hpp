#pragma once

#include <filesystem>
#include <vector>

#include "synthwatch/assess.hpp"

namespace synthwatch {

/// Throws if the reports in `folder` or the release, where they are asked for, could not be written or would
/// replace an input. Call it before the work starts.
void check_assess_outputs(const Table& real, const AssessOptions& options,
                          const std::filesystem::path& release);

/// Gives a cleared release the name that it will be written under, for the page that is signed.
void name_release(AssessResult& result, const std::filesystem::path& release);

}  // namespace synthwatch
