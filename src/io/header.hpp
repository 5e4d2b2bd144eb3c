#pragma once

#include <span>
#include <string_view>

#include "io/csv.hpp"

namespace synthwatch {

/// A number in any spelling.
bool is_numeral(std::string_view cell);
/// A number, a date or a time.
bool is_value(std::string_view cell);

/// Whether the record that should name the columns is like the rows below it. Column names are shown in
/// reports, so a person's row must not pass for them.
bool is_row_of_data(const CsvRecord& header, std::span<const CsvRecord> rows);

}  // namespace synthwatch
