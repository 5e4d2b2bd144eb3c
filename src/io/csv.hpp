#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace synthwatch {

/// A line of delimited text, or several if a quoted cell has line ends in it.
struct CsvRecord {
  std::vector<std::string> cells;
  /// For each cell, whether it was written with quotes.
  std::vector<char> is_quoted;
  /// How many cells are not empty.
  std::size_t filled = 0;
  /// Where the next record starts.
  std::size_t end = 0;
};

enum class CsvFault { none, open_quote, long_cell };

/// Passes each record to `visit`, until that returns false or the next record has a fault. A quote out of
/// place, as in 5'11", is text. In a cell of several lines it is a fault: those are rows that it ran
/// together.
CsvFault parse_csv(std::string_view text, char delimiter, const std::function<bool(const CsvRecord&)>& visit);

/// Where the line that holds `at` ends, past its line end.
std::size_t end_of_line(std::string_view text, std::size_t at);

}  // namespace synthwatch
