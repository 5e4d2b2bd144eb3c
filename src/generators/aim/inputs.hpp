#pragma once

#include <string>
#include <vector>

#include "synthwatch/generate.hpp"
#include "table/domain.hpp"

namespace synthwatch {

inline constexpr double default_delta = 1e-9;

/// All that AIM may know of a table for free, by column.
struct PublicHeader {
  std::vector<std::string> names;
  std::vector<ColumnDomain> domains;
};

/// Throws unless the settings are those of AIM, with a budget.
void check_aim_options(const GeneratorOptions& options);

/// Throws unless the guarantee can be given: for one table, with one row a person and a confirmed domain. No
/// message holds a count of rows or persons.
PublicHeader check_aim_inputs(const Table& real, const ColumnOptions& options);

}  // namespace synthwatch
