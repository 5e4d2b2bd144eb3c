#pragma once

#include <cstdint>
#include <string>

#include "synthwatch/table.hpp"

namespace synthwatch {

struct SplitOptions {
  double holdout_share = 0.5;
  /// The column that names the person, whose rows stay together.
  std::string by;
  std::uint64_t seed = 0;
  /// For linked tables: a schema with their relationships, and the lookup tables that belong to no person.
  std::filesystem::path schema;
  std::vector<std::string> ignore;
  /// Warns if a table without a person column seems to need one.
  bool looks_for_persons = true;
};

struct Split {
  Table train;
  Table holdout;
  /// The persons on each side, or the rows.
  std::size_t members = 0;
  std::size_t non_members = 0;
  /// What to know before generating, such as why this split could clear no release.
  std::vector<std::string> warnings;
};

/// Divides the persons at random. Both parts keep each table's row order, and have all of a lookup table.
Split split(const Table& real, const SplitOptions& options = {});

}  // namespace synthwatch
