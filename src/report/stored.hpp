#pragma once

#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

#include "synthwatch/assess.hpp"
#include "synthwatch/benchmark.hpp"

namespace synthwatch {

using StoredResult = std::variant<AuditResult, AssessResult, BenchmarkResult>;

/// Reads the JSON file of an audit, an assessment or a benchmark. `about` replaces its texts. With a folder,
/// it writes the result's files there, unless one would replace the stored file.
StoredResult draw_again(const std::filesystem::path& stored, const std::optional<Named<std::string>>& about,
                        const std::optional<std::filesystem::path>& folder);

/// The files that `draw_again` writes.
std::vector<std::filesystem::path> paths_of(const StoredResult& result, const std::filesystem::path& folder);

}  // namespace synthwatch
