#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "synthwatch/table.hpp"

namespace synthwatch {

inline constexpr double seconds_a_day = 86400;
/// POSIX reads a year of two digits as one of the hundred up to this.
inline constexpr int posix_latest_year = 2068;

/// Whether a number that stands alone could be a year in someone's records.
inline bool is_year(double number) {
  return number >= 1800 && number <= 2200 && number == static_cast<int>(number);
}

enum class DateOrder : std::uint8_t { unknown, day_first, month_first };

/// A date, a time or both as they were written, before the day is told from the month.
struct WrittenDate {
  /// Since midnight, less the offset from UTC.
  double seconds = 0;
  int year = 1970;
  /// As written, if `is_order_open`. 0 where a partial date such as 2012-03 leaves it out.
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

/// Reads text in a format of `strptime`, with Python's %f. Digits get back the zeros that a number loses.
std::optional<WrittenDate> parse_date(std::string_view cell, const std::string& format);

/// What the text of a date leaves open.
struct DateReading {
  DateOrder order = DateOrder::day_first;
  /// A year without its century is one of the hundred up to this.
  int latest_year = posix_latest_year;
  /// The day of a date that has only a month, and the day and month of one that has only a year.
  int day_of_month = 1;
  int day_of_year = 1;
  int month_of_year = 1;
};

/// Seconds since 1970, or since midnight for a time alone. NaN if there is no such date.
double date_seconds(const WrittenDate& written, const DateReading& reading = {});

/// How a program counts time: in units of so many seconds from a day, or in parts of a year from a year.
struct Epoch {
  double unit = 1;
  /// In days since 1970, or a year.
  double origin = 0;
  int periods_a_year = 0;
};

/// Where SAS and Stata, SPSS, and spreadsheets start counting.
inline constexpr double days_to_1960 = -3653;
inline constexpr double days_to_1582 = -141428;
inline constexpr double days_to_1900 = -25569;

/// Seconds since 1970, to the microsecond, so that every spelling of a time gives the same number.
double epoch_seconds(double count, const Epoch& epoch = {});

/// Stata's letters for weeks, months, quarters, half years and years. 0 for any other.
int periods_a_year(char letter);

/// ISO 8601, to the microsecond.
std::string format_date_time(double value, Notation notation);

}  // namespace synthwatch
