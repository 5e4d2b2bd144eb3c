#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "synthwatch/control.hpp"
#include "synthwatch/table.hpp"

namespace synthwatch {

/// The counts are over all the tables that have the column, and 0 for an ignored one.
struct InspectedColumn {
  ColumnRecord record;
  std::size_t missing_cells = 0;
  std::size_t distinct = 0;
  /// "dmy" or "mdy", if the user said how to read the column's dates.
  std::string date_order;
  /// The linked table that has it, if there are several.
  std::string table;
};

/// Each row of the child table belongs to the parent's row with the same key.
struct Relationship {
  std::string parent_table;
  std::string parent_key;
  std::string child_table;
  std::string child_key;
};

/// It holds no value from any row.
struct Inspection {
  std::vector<InspectedColumn> columns;
  std::vector<std::string> notes;
  std::vector<Relationship> relationships;
};

/// Types the columns of all the tables together, as an audit types those of its real tables.
Inspection inspect(std::span<const Table> tables, const ColumnOptions& options = {},
                   const Control& control = {});

/// The types as JSON that `ColumnOptions::schema` reads back.
std::string schema_json(const Inspection& inspection);

/// The schema of one table with a draft of the public domain that AIM needs: each column's bounds or levels.
/// These are real values, so each entry is marked as taken from the data, and AIM refuses it until the user
/// has replaced or confirmed them. What `options.schema` already states is kept.
std::string draft_domain(const Table& table, const ColumnOptions& options = {}, const Control& control = {});

}  // namespace synthwatch
