#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv.hpp"
#include "synthwatch/table.hpp"

namespace synthwatch {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Where the table lies in delimited text.
struct Layout {
  char delimiter = ',';
  std::vector<std::string> names;
  /// The rows, without the titles and header above them or the notes and totals below.
  std::string_view body;
  std::vector<std::string> notes;
  /// The lines of those titles, notes and totals.
  std::vector<std::string> left_out;
};

/// A number in any spelling.
bool is_numeral(std::string_view cell);
/// A number, a date or a time.
bool is_value(std::string_view cell);

/// Whether the record that should name the columns is like the rows below it. Column names are shown in
/// reports, so a person's row must not pass for them.
bool is_row_of_data(const CsvRecord& header, std::span<const CsvRecord> rows);

Layout find_layout(std::string_view text, const std::string& source);

/// Reads UTF-8 text.
Table read_delimited(std::string_view text, const std::string& source);

[[noreturn]] void fail_not_utf8(std::string_view place);

}  // namespace synthwatch
