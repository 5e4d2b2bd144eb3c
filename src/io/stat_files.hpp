#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "synthwatch/table.hpp"
#include "table/dates.hpp"

namespace synthwatch {

/// Reads a SAS, SPSS or Stata file, or returns nothing if the bytes are none. Missing codes become missing
/// values. `encoding`, if it is not empty, is that of a file that states none.
std::optional<Table> read_stat_file(std::string_view bytes, const std::string& source,
                                    const std::string& encoding);

enum class Package { sas, spss, stata };

/// What a variable's numbers stand for.
struct Calendar {
  Notation notation = Notation::plain;
  Epoch epoch;
};

/// From the variable's display format, which is all that marks a date.
Calendar calendar_of(Package package, std::string_view format);

}  // namespace synthwatch
