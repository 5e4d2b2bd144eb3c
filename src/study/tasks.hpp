#pragma once

#include <optional>
#include <string>
#include <vector>

#include "study/forms.hpp"
#include "synthwatch/assess.hpp"
#include "synthwatch/benchmark.hpp"

// What the three kinds of job do. Each is a pure function of its arguments, and throws if it fails.
namespace synthwatch {

/// A table as bytes, without loss.
std::string pack_table(const Table& table);
Table unpack_table(std::string_view bytes);

/// One split, one release and its audit. The options' seed decides all three. A split that is unfit by chance
/// is drawn again.
struct CellTask {
  /// The outside generator's name, unless the options declare a built-in one.
  std::string outside;
  bool outside_shadow_runs = false;
  double holdout_share = 0;
};
SYNTHWATCH_JSON_FORM(CellTask, outside, outside_shadow_runs, holdout_share)

AssessedCell run_cell(const CellTask& task, const Table& real, const AuditOptions& options,
                      const JobTools& tools);

struct MadeRelease {
  Table table;
  std::optional<Table> links;
};

/// Runs the options' built-in generator, or else the outside one of this name.
MadeRelease make_release(const Table& train, std::size_t rows, std::uint64_t seed, const std::string& outside,
                         const AuditOptions& options, const JobTools& tools);

/// Some runs of the direct game.
struct GameTask {
  std::string outside;
  std::size_t block = 0;
};
SYNTHWATCH_JSON_FORM(GameTask, outside, block)

/// By sign of the outlier, its strength in each run. Even runs had the outlier, and odd ones did not.
using GameSigns = Named<std::vector<double>>;

GameSigns run_game(const GameTask& task, const Table& real, AuditOptions options, const JobTools& tools);

/// One folder of a benchmark.
struct CaseTask {
  /// With absolute paths as their sources.
  std::vector<InputRecord> files;
  std::string encoding;
};
SYNTHWATCH_JSON_FORM(CaseTask, files, encoding)

BenchmarkCase run_case(const CaseTask& task, const AuditOptions& options, const JobTools& tools);

}  // namespace synthwatch
