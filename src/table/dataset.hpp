#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "synthwatch/inspect.hpp"
#include "synthwatch/table.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// One table under the shared schema. All parts have the table's rows, in its order.
struct TypedTable {
  /// The numbers, codes and categories that every table has, constants included.
  Frame features;
  /// The identifiers, the free text and the ignored columns of a release. A table that lacks one of them has
  /// missing values there.
  Frame excluded;
  /// The `by` column as numbers that are equal, across tables, for equal values. Empty if the table lacks it.
  std::vector<double> persons;
  std::string person_column;
};

/// Several tables under one schema, with columns in the first table's order.
struct Dataset {
  std::vector<TypedTable> tables;
  /// Every column of any table, with what it was taken for.
  std::vector<ColumnRecord> columns;
  /// The columns that a release has and the first table lacks.
  std::vector<Series> release_only;
  /// What a reader of the report should know about how the tables were read, with no value from them.
  std::vector<std::string> notes;
};

/// Matches columns by name and types each from all the tables together. `real_tables` says how many of them,
/// from the first, are real; the others are releases.
Dataset align(std::span<const Table* const> tables, std::size_t real_tables, const ColumnOptions& options);

/// Types the columns of real tables together, and describes them.
Inspection inspect_columns(std::span<const Table* const> tables, const ColumnOptions& options);

/// The feature that the user named in `option`, matched as headers are. Throws if there is none.
std::size_t find_column(const Frame& frame, std::string_view name, std::string_view option);

/// The inverse of `align` for one frame: labels and missing values as the first table spelled them, dates in
/// ISO 8601.
Table to_table(const Frame& frame);

}  // namespace synthwatch
