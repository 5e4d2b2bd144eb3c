#include "table/dates.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>

#include "table/frame.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// English, French, German and Spanish names. Any start of three or more letters that fits one month will do.
constexpr std::array<std::array<std::string_view, 4>, 12> month_names = {{
    {"january", "janvier", "januar", "enero"},
    {"february", "février", "februar", "febrero"},
    {"march", "mars", "märz", "marzo"},
    {"april", "avril", "april", "abril"},
    {"may", "mai", "mai", "mayo"},
    {"june", "juin", "juni", "junio"},
    {"july", "juillet", "juli", "julio"},
    {"august", "août", "august", "agosto"},
    {"september", "septembre", "september", "septiembre"},
    {"october", "octobre", "oktober", "octubre"},
    {"november", "novembre", "november", "noviembre"},
    {"december", "décembre", "dezember", "diciembre"},
}};

int month_named(std::string_view letters) {
  int found = 0;
  for (int month = 1; month <= 12 && letters.size() >= 3; ++month) {
    for (const std::string_view name : month_names[month - 1]) {
      if (name[0] != letters[0] || !name.starts_with(letters)) continue;
      if (found != 0 && found != month) return 0;
      found = month;
    }
  }
  return found;
}

/// Reads a word from left to right.
struct Cursor {
  std::string_view rest;

  template <class Predicate>
  std::string_view take_while(const Predicate& holds) {
    std::size_t size = 0;
    while (size < rest.size() && holds(rest[size])) ++size;
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(size);
    return taken;
  }
  std::string_view digits() { return take_while(is_digit); }
  std::string_view letters() {
    return take_while([](char c) { return is_lower(c) || (c & 0x80) != 0; });
  }
  std::string_view separators() {
    return take_while([](char c) { return c == '-' || c == '/' || c == '.' || c == ' ' || c == ','; });
  }
  bool take(std::string_view text) {
    if (rest.empty() || rest[0] != text[0] || !rest.starts_with(text)) return false;
    rest.remove_prefix(text.size());
    return true;
  }
};

/// Of at most eight digits.
int small_number(std::string_view digits) {
  int value = 0;
  for (const char c : digits.substr(0, 8)) value = 10 * value + (c - '0');
  return value;
}

bool is_short(std::string_view digits) {
  return digits.size() == 1 || digits.size() == 2;
}

/// Seconds east of UTC, from what follows a time.
std::optional<int> read_zone(Cursor text) {
  if (!text.take("z") && !text.take("utc")) text.take("gmt");
  if (text.rest.empty()) return 0;
  const bool is_west = text.take("-");
  if (!is_west && !text.take("+")) return std::nullopt;
  const std::string_view hours = text.digits();
  const std::string_view minutes = hours.size() == 4 ? hours.substr(2) : text.take(":") ? text.digits() : "";
  if (!text.rest.empty() || (!is_short(hours) && hours.size() != 4) || minutes.size() > 2)
    return std::nullopt;
  return (is_west ? -60 : 60) * (60 * small_number(hours.substr(0, 2)) + small_number(minutes));
}

std::optional<double> read_clock(Cursor text, bool follows_date) {
  std::string_view hours = text.digits();
  std::string_view minutes;
  std::string_view seconds = "00";
  if (follows_date && hours.size() == 6) {
    minutes = hours.substr(2, 2);
    seconds = hours.substr(4);
    hours = hours.substr(0, 2);
  } else if (text.take(":")) {
    minutes = text.digits();
    if (text.take(":")) seconds = text.digits();
  }
  if (!is_short(hours) || minutes.size() != 2 || seconds.size() != 2) return std::nullopt;
  const std::string_view fraction = text.take(".") || text.take(",") ? text.digits().substr(0, 6) : "";
  text.take(" ");
  int hour = small_number(hours);
  const bool is_afternoon = text.take("pm") || text.take("p.m.");
  if (is_afternoon || text.take("am") || text.take("a.m.")) {
    if (hour > 12) return std::nullopt;
    hour = hour % 12 + (is_afternoon ? 12 : 0);
    text.take(" ");
  }
  const std::optional<int> zone = read_zone(text);
  if (!zone || (follows_date && hour > 24) || small_number(minutes) > 59 || small_number(seconds) > 60) {
    return std::nullopt;
  }
  return 3600 * hour + 60 * small_number(minutes) + small_number(seconds) - *zone +
         small_number(fraction) / powers_of_ten[fraction.size()];
}

/// The numbers of a date in their written order, and its month if that is named.
struct DateParts {
  std::array<std::string_view, 3> numbers;
  std::size_t count = 0;
  int named_month = 0;
  std::string_view separator;
};

DateParts read_date_parts(Cursor& text) {
  DateParts parts;
  Cursor after_weekday = text;
  const std::string_view opening = after_weekday.letters();
  if (is_one_of(opening.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"}))
    text = after_weekday;
  while (parts.count + static_cast<std::size_t>(parts.named_month != 0) < 3) {
    Cursor next = text;
    const std::string_view separator = next.separators();
    if (const std::string_view digits = next.digits(); !digits.empty()) {
      if (parts.count == 1) parts.separator = separator;
      if (parts.count == 2 && separator != parts.separator) break;
      parts.numbers[parts.count++] = digits;
      if (digits.size() == 8) {
        text = next;
        break;
      }
      if (Cursor suffix = next; is_one_of(suffix.letters(), {"st", "nd", "rd", "th"})) next = suffix;
    } else {
      const int month = month_named(next.letters());
      if (month == 0 || parts.named_month != 0) break;
      parts.named_month = month;
    }
    text = next;
  }
  return parts;
}

std::optional<WrittenDate> arrange_date(const DateParts& parts) {
  const auto& [first, second, third] = parts.numbers;
  WrittenDate written{.has_date = true};
  std::string_view year;
  std::string_view month = "1";
  std::string_view day = "1";
  if (parts.named_month != 0) {
    const bool is_year_first = first.size() == 4;
    year = is_year_first ? first : second;
    if (parts.count == 2) day = is_year_first ? second : first;
  } else if (parts.count == 1 && first.size() == 8) {
    year = first.substr(0, 4);
    month = first.substr(4, 2);
    day = first.substr(6);
  } else if (parts.count == 2 && is_one_of(parts.separator, {"-", "/"})) {
    year = first.size() == 4 ? first : second;
    month = first.size() == 4 ? second : first;
    if (year.size() != 4 || month.size() != 2 || year < "1800" || year > "2200") return std::nullopt;
  } else if (parts.count == 3 && parts.separator != " " && !parts.separator.starts_with(',')) {
    written.is_order_open = first.size() != 4;
    written.is_dotted = parts.separator.starts_with('.');
    year = written.is_order_open ? third : first;
    month = second;
    day = written.is_order_open ? first : third;
  }
  if ((year.size() != 2 && year.size() != 4) || !is_short(month) || !is_short(day)) return std::nullopt;
  written.year = small_number(year);
  written.has_century = year.size() == 4;
  written.month = parts.named_month != 0 ? parts.named_month : small_number(month);
  written.day = small_number(day);
  return written;
}

std::string format_clock(std::int64_t microseconds) {
  const std::int64_t seconds = microseconds / 1'000'000;
  std::string text = fmt::format("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
  if (microseconds % 1'000'000 != 0) text += fmt::format(".{:06}", microseconds % 1'000'000);
  return text;
}

}  // namespace

std::optional<WrittenDate> parse_date(std::string_view folded) {
  if (folded.size() < 4 || folded.size() > 64) return std::nullopt;
  Cursor text{folded};
  if (const std::optional<double> clock = read_clock(text, false)) return WrittenDate{.seconds = *clock};
  std::optional<WrittenDate> written = arrange_date(read_date_parts(text));
  if (!written || is_all_digits(folded)) return std::nullopt;
  if (!text.rest.empty()) {
    if (!text.take("t") && !text.take(":") && !text.take(" at ")) text.separators();
    const std::optional<double> clock = read_clock(text, true);
    if (!clock) return std::nullopt;
    written->seconds = *clock;
  }
  const bool exists = !is_missing(date_seconds(*written, DateOrder::day_first)) ||
                      !is_missing(date_seconds(*written, DateOrder::month_first));
  return exists ? written : std::nullopt;
}

double date_seconds(const WrittenDate& written, DateOrder order, int latest_year) {
  namespace chrono = std::chrono;
  const bool swaps = written.is_order_open && order == DateOrder::month_first;
  const int year =
      written.has_century ? written.year : latest_year - (latest_year - written.year + 100) % 100;
  const chrono::year_month_day date(chrono::year(year), chrono::month(swaps ? written.day : written.month),
                                    chrono::day(swaps ? written.month : written.day));
  if (!date.ok()) return missing;
  return static_cast<double>(chrono::sys_days(date).time_since_epoch().count()) * seconds_a_day +
         written.seconds;
}

std::string format_date_time(double value, Notation notation) {
  namespace chrono = std::chrono;
  constexpr double year_zero = -62167219200;
  constexpr double year_ten_thousand = 253402300800;
  const double seconds = notation == Notation::date ? value * seconds_a_day : value;
  if (!(seconds >= year_zero && seconds < year_ten_thousand)) return format_number(value);
  const double whole = std::floor(seconds);
  const chrono::microseconds since(static_cast<std::int64_t>(whole) * 1'000'000 +
                                   std::llround((seconds - whole) * 1e6));
  if (notation == Notation::time) return seconds < 0 ? format_number(value) : format_clock(since.count());
  const auto days = chrono::floor<chrono::days>(since);
  const chrono::year_month_day date{chrono::sys_days(days)};
  std::string text = fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()),
                                 static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
  if (notation == Notation::datetime || since != days) text += " " + format_clock((since - days).count());
  return text;
}

}  // namespace synthwatch
