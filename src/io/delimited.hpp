#pragma once

#include <string>
#include <string_view>
#include <vector>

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

Layout find_layout(std::string_view text, const std::string& source);

/// Reads UTF-8 text.
Table read_delimited(std::string_view text, const std::string& source);

[[noreturn]] void fail_not_utf8(std::string_view place);

}  // namespace synthwatch
