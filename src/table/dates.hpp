#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "synthwatch/table.hpp"

namespace synthwatch {

inline constexpr double seconds_a_day = 86400;

enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

/// A date, a time or both as they were written, before the day is told from the month.
struct WrittenDate {
  /// Since midnight, less the offset from UTC.
  double seconds = 0;
  int year = 1970;
  /// As written, if `is_order_open`.
  int day = 1;
  int month = 1;
  bool has_date = false;
  bool has_century = true;
  /// Written like 01/02/2024.
  bool is_order_open = false;
  bool is_dotted = false;
};

/// Reads a folded word that is a valid date or time, with the day or the month first.
std::optional<WrittenDate> parse_date(std::string_view folded);

/// Seconds since 1970, or since midnight for a time alone. NaN if there is no such date. A year without its
/// century falls in the hundred years up to `latest_year`.
double date_seconds(const WrittenDate& written, DateOrder order, int latest_year = 2068);

/// ISO 8601, to the microsecond.
std::string format_date_time(double value, Notation notation);

}  // namespace synthwatch
