#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "synthwatch/table.hpp"
#include "table/schema.hpp"

// The public domain: what a schema says that each column may hold, whatever the table does hold.
namespace synthwatch {

struct ColumnDomain {
  /// `ignored` also stands for free text. Codes are categories.
  DeclaredType type = DeclaredType::ignored;
  std::vector<std::string> levels;
  /// Of numbers and dates, in the units of `notation`.
  double low = 0;
  double high = 0;
  Notation notation = Notation::plain;
  /// If the schema states them. Dates and times have none: they are whole days or seconds.
  std::optional<int> decimals;
  DateOrder date_order = DateOrder::unknown;

  /// False for a column that is numbered afresh or left empty.
  [[nodiscard]] bool has_values() const {
    return type != DeclaredType::identifier && type != DeclaredType::ignored;
  }
};

/// The domain of each named column. Throws, and says what to write, if one is lacking or is still marked as
/// taken from the data.
std::vector<ColumnDomain> read_domains(std::span<const std::string> names, const ColumnOptions& options);

/// Each named column's entry in the options' schema, as JSON. It is "{}" if there is none.
std::vector<std::string> schema_entries(std::span<const std::string> names, const ColumnOptions& options);

// The readers below judge each cell by itself and the domain. Typing a table, in contrast, lets one row
// change how all the others are read.

/// Each cell's place among the levels, or -1 if it is none of them.
std::vector<std::int64_t> read_as_levels(const Column& column, const ColumnDomain& domain);

/// Each cell's number, clamped to the bounds, or NaN if it has none. Throws if a date needs a day order.
std::vector<double> read_as_numbers(const Column& column, const ColumnDomain& domain);

}  // namespace synthwatch
