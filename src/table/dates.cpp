#include "table/dates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>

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
      if (!name.starts_with(letters)) continue;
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
    if (!rest.starts_with(text)) return false;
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

/// `fraction` is the digits after the seconds' decimal mark.
double clock_seconds(long hours, long minutes, long seconds, std::string_view fraction) {
  fraction = fraction.substr(0, 6);
  return static_cast<double>(3600 * hours + 60 * minutes + seconds) +
         small_number(fraction) / powers_of_ten[fraction.size()];
}

/// Seconds east of UTC, from what follows a time.
std::optional<int> read_zone(Cursor text) {
  if (!text.take("z") && !text.take("utc")) text.take("gmt");
  if (text.rest.empty()) return 0;
  std::string offset(text.rest);
  if (offset.size() == 2 || (offset.size() > 2 && offset[2] == ':')) offset.insert(1, "0");
  std::tm fields{};
  const char* const end = strptime(offset.c_str(), "%z", &fields);
  return end != nullptr && *end == '\0' ? std::optional(fields.tm_gmtoff) : std::nullopt;
}

std::optional<double> read_clock(Cursor text, bool follows_date) {
  std::string_view hours = text.digits();
  std::string_view minutes;
  std::string_view seconds = "00";
  if (follows_date && !text.rest.starts_with(':') && hours.size() % 2 == 0 && !hours.empty()) {
    minutes = hours.size() > 2 ? hours.substr(2, 2) : "00";
    if (hours.size() > 4) seconds = hours.substr(4);
    hours = hours.substr(0, 2);
  } else if (text.take(":")) {
    minutes = text.digits();
    if (text.take(":")) seconds = text.digits();
  }
  if (!is_short(hours) || minutes.size() != 2 || seconds.size() != 2) return std::nullopt;
  const std::string_view fraction = text.take(".") || text.take(",") ? text.digits() : "";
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
  return clock_seconds(hour, small_number(minutes), small_number(seconds) - *zone, fraction);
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
  while (parts.count + static_cast<std::size_t>(parts.named_month != 0) < 3 && parts.numbers[0].size() != 8) {
    Cursor next = text;
    const std::string_view separator = next.separators();
    Cursor unknown = next;  // As in 2012-03-UN, which is how trials write a partial date.
    const bool is_unknown = is_one_of(unknown.letters(), {"un", "uk", "unk", "xx"});
    if (is_unknown) next = unknown;
    if (const std::string_view digits = is_unknown ? "00" : next.digits(); !digits.empty()) {
      if (parts.count == 1) parts.separator = separator;
      if (parts.count == 2 && separator != parts.separator) break;
      parts.numbers[parts.count++] = digits;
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
  std::string_view day = "0";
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
    if (year.size() != 4 || month.size() != 2 || month == "00" || !is_year(small_number(year)))
      return std::nullopt;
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
  const bool is_partial = written.day == 0 || written.month == 0;
  if (is_partial && parts.named_month == 0 && !is_year(written.year)) return std::nullopt;
  return written;
}

/// The start of a week, month, quarter or half year, counted from 0. A year has 52 weeks, as in Stata.
WrittenDate period_start(int year, int period, int periods) {
  if (periods == 52) return {.seconds = 7 * period * seconds_a_day, .year = year, .has_date = true};
  return {.year = year, .day = 0, .month = 1 + period * 12 / periods, .has_date = true};
}

/// Such as 1984m12 and 2012-Q3.
std::optional<WrittenDate> read_period(Cursor text) {
  const std::string_view year = text.digits();
  if (!text.rest.starts_with("-w")) text.separators();  // ISO's 2012-W05 counts weeks otherwise.
  const std::string_view letter = text.letters();
  const int periods = letter.size() == 1 ? periods_a_year(letter[0]) : 0;
  const int period = is_short(text.rest) && is_all_digits(text.rest) ? small_number(text.rest) : 0;
  if (year.size() != 4 || !is_year(small_number(year)) || period == 0 || period > periods)
    return std::nullopt;
  return period_start(small_number(year), period - 1, periods);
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
  if (const std::optional<WrittenDate> period = read_period(text)) return period;
  std::optional<WrittenDate> written = arrange_date(read_date_parts(text));
  if (!written || is_all_digits(folded)) return std::nullopt;
  if (!text.rest.empty()) {
    if (!text.take("t") && !text.take(":") && !text.take(" at ")) text.separators();
    const std::optional<double> clock = read_clock(text, true);
    if (!clock) return std::nullopt;
    written->seconds = *clock;
  }
  const bool exists =
      !is_missing(date_seconds(*written)) || !is_missing(date_seconds(*written, {DateOrder::month_first}));
  return exists ? written : std::nullopt;
}

std::optional<WrittenDate> parse_date(std::string_view cell, const std::string& format) {
  std::string text(trim(cell));
  const std::size_t split = std::min(format.find("%f"), format.size());
  const std::string before = format.substr(0, split);
  std::tm fields{.tm_mday = 1, .tm_year = 70};
  std::array<char, 64> example{};
  const std::size_t width = std::strftime(example.data(), example.size(), before.c_str(), &fields);
  if (is_all_digits(text) && text.size() < width) text.insert(0, width - text.size(), '0');
  fields = {.tm_mon = -1, .tm_year = 70};
  const char* end = strptime(text.c_str(), before.c_str(), &fields);
  const std::string_view fraction = end != nullptr && split < format.size() ? Cursor{end}.digits() : "";
  if (end != nullptr && split < format.size())
    end = strptime(end + fraction.size(), &format[split + 2], &fields);
  const bool has_date = format.find_first_of("YyF") != std::string::npos;
  const WrittenDate written{
      .seconds = clock_seconds(fields.tm_hour, fields.tm_min, fields.tm_sec - fields.tm_gmtoff, fraction),
      .year = format.find("%y") == std::string::npos ? 1900 + fields.tm_year : fields.tm_year % 100,
      .day = has_date ? fields.tm_mday : 1,
      .month = has_date ? fields.tm_mon + 1 : 1,
      .has_date = has_date,
      .has_century = format.find("%y") == std::string::npos};
  if (end == nullptr || *end != '\0' || (written.has_century && written.year < 1000)) return std::nullopt;
  return is_missing(date_seconds(written)) ? std::nullopt : std::optional(written);
}

double date_seconds(const WrittenDate& written, const DateReading& reading) {
  namespace chrono = std::chrono;
  const bool swaps = written.is_order_open && reading.order == DateOrder::month_first;
  const int latest = reading.latest_year;
  const chrono::year year(written.has_century ? written.year : latest - (latest - written.year + 100) % 100);
  const int month = swaps ? written.day : written.month;
  const int day = swaps ? written.month : written.day;
  chrono::year_month_day date = year / month / (day == 0 ? reading.day_of_month : day);
  if (day == 0 && month == 0) date = year / reading.month_of_year / reading.day_of_year;
  if (day == 0 && !date.ok()) date = year / month / chrono::last;
  if (!date.ok()) return missing;
  return static_cast<double>(chrono::sys_days(date).time_since_epoch().count()) * seconds_a_day +
         written.seconds;
}

int periods_a_year(char letter) {
  const std::size_t at = std::string_view("wmqhy").find(letter);
  return at == std::string_view::npos ? 0 : std::array{52, 12, 4, 2, 1}[at];
}

double epoch_seconds(double count, const Epoch& epoch) {
  if (const int periods = epoch.periods_a_year; periods > 0) {
    const double years = std::floor(count / periods);
    if (!(std::abs(years) < 10'000)) return missing;
    return date_seconds(period_start(static_cast<int>(epoch.origin + years),
                                     static_cast<int>(count - years * periods), periods));
  }
  // A fraction of a day is not exact enough for less than a second.
  if (epoch.unit == seconds_a_day) return std::round((count + epoch.origin) * seconds_a_day);
  const double seconds = count * epoch.unit + epoch.origin * seconds_a_day;
  const double whole = std::floor(seconds);
  return std::isfinite(seconds) ? whole + std::round((seconds - whole) * 1e6) / 1e6 : seconds;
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
