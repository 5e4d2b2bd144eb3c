#include <algorithm>

#include "io/stat_files.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

Calendar stata_calendar(std::string_view format) {
  for (const std::string_view opening : {"%", "-", "t"}) {
    if (format.starts_with(opening)) format.remove_prefix(1);
  }
  if (format.starts_with('d')) return {Notation::date, {seconds_a_day, days_to_1960}};
  if (const int periods = format.empty() ? 0 : periods_a_year(format[0]); periods > 0) {
    return {Notation::date, {0, periods == 1 ? 0.0 : 1960.0, periods}};
  }
  const std::string folded = fold(format);
  if (folded.starts_with("chh")) return {Notation::time, {1e-3}};
  return folded.starts_with('c') ? Calendar{Notation::datetime, {1e-3, days_to_1960}} : Calendar{};
}

/// What the numbers under a format of SAS or SPSS stand for. Most families have many endings.
Notation notation_of(std::string_view name) {
  const auto starts_with = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
  };
  if (starts_with({"e8601", "b8601", "is8601"})) {
    const std::string_view kind = name.substr(name.find('1') + 1);
    return kind == "da"                            ? Notation::date
           : kind.starts_with('t') || kind == "lz" ? Notation::time
                                                   : Notation::datetime;
  }
  if (is_one_of(name,
                {"time", "dtime", "mtime", "hhmm", "hour", "mmss", "tod", "timeampm", "nltime", "nltimap"})) {
    return Notation::time;
  }
  if (starts_with({"nldatm"}) || is_one_of(name, {"datetime", "dateampm", "mdyampm", "ymdhms", "dtdate",
                                                  "dtmonyy", "dtwkdatx", "dtyear", "dtyyqc", "eurdfdt"})) {
    return Notation::datetime;
  }
  const bool is_date =
      starts_with({"ddmmyy", "mmddyy", "mmyy", "yymm", "yyq", "yyweek", "nldate", "eurdf", "pdjul", "weekdat",
                   "worddat"}) ||
      is_one_of(name,
                {"date",    "adate",   "edate", "jdate", "sdate", "day",   "downame", "julday", "julian",
                 "minguo",  "monname", "month", "monyy", "moyr",  "nengo", "qtr",     "qtrr",   "qyr",
                 "weekday", "weeku",   "weekv", "weekw", "wkyr",  "year",  "yymon"});
  return is_date ? Notation::date : Notation::plain;
}

}  // namespace

Calendar calendar_of(Package package, std::string_view format) {
  if (package == Package::stata) return stata_calendar(format);
  std::string name = fold(format);
  name.erase(name.find_last_not_of("0123456789.") + 1);
  const Notation notation = notation_of(name);
  if (notation == Notation::time) return {notation};
  if (package == Package::sas)
    return {notation, {notation == Notation::date ? seconds_a_day : 1, days_to_1960}};
  return name == "month" ? Calendar{} : Calendar{notation, {1, days_to_1582}};  // SPSS's MONTH is 1 to 12.
}

}  // namespace synthwatch
