#pragma once

#include <string>
#include <string_view>

#include "synthwatch/table.hpp"

namespace synthwatch {

/// Whether the bytes open as a SAS, SPSS or Stata file does.
bool is_stat_file(std::string_view bytes);

/// Missing codes become missing values. An `encoding` other than "" overrides the one that the file states.
Table read_stat_file(std::string_view bytes, const std::string& source, const std::string& encoding);

}  // namespace synthwatch
