#include "io/stat_files.hpp"

#include <readstat.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "io/delimited.hpp"
#include "table/dates.hpp"
#include "table/frame.hpp"
#include "table/limits.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

enum class Package { sas, spss, stata };

struct StatFormat {
  Package package;
  readstat_error_t (*parse)(readstat_parser_t*, const char*, void*);
};

std::optional<StatFormat> stat_format(std::string_view bytes) {
  if (bytes.size() < 64) return std::nullopt;
  if (bytes.substr(12).starts_with("\xc2\xea\x81\x60")) return {{Package::sas, &readstat_parse_sas7bdat}};
  if (bytes.starts_with("HEADER RECORD*******LIB")) return {{Package::sas, &readstat_parse_xport}};
  if (bytes.starts_with("$FL2") || bytes.starts_with("$FL3")) return {{Package::spss, &readstat_parse_sav}};
  // Before version 13, Stata's files open with their version, their byte order and a 1.
  const bool is_old_stata =
      bytes[0] >= 104 && bytes[0] <= 115 && (bytes[1] == 1 || bytes[1] == 2) && bytes[2] == 1;
  if (is_old_stata || bytes.starts_with("<stata_dta>")) return {{Package::stata, &readstat_parse_dta}};
  return std::nullopt;
}

/// A stored number x is x / divisor + offset in `notation`.
struct Calendar {
  Notation notation = Notation::plain;
  double divisor = 1;
  double offset = 0;
};

Calendar calendar_of(Package package, std::string_view format) {
  constexpr double year_1960 = -3653;
  constexpr double year_1582 = -141428;
  if (package == Package::stata) {
    if (format.starts_with('%')) format.remove_prefix(format.starts_with("%-") ? 2 : 1);
    if (format.starts_with("td") || format.starts_with('d')) return {Notation::date, 1, year_1960};
    if (!format.starts_with("tc") && !format.starts_with("tC")) return {};
    const bool is_clock = format.substr(2).starts_with("HH") || format.substr(2).starts_with("hh");
    return is_clock ? Calendar{Notation::time, 1000}
                    : Calendar{Notation::datetime, 1000, year_1960 * seconds_a_day};
  }
  std::string name = fold(format);
  name.erase(name.find_last_not_of("0123456789.") + 1);
  if (name.starts_with("e8601") || name.starts_with("b8601") || name.starts_with("is8601")) {
    name = name.ends_with("da") ? "date" : name.ends_with("tm") ? "time" : "datetime";
  }
  if (is_one_of(name, {"time", "dtime", "mtime", "hhmm", "tod", "timeampm"})) return {Notation::time};
  const double origin = package == Package::sas ? year_1960 : year_1582;
  if (is_one_of(name, {"datetime", "dateampm", "mdyampm", "ymdhms", "dtdate", "nldatm"})) {
    return {Notation::datetime, 1, origin * seconds_a_day};
  }
  const bool is_date =
      is_one_of(name.substr(0, 6), {"ddmmyy", "mmddyy", "yymmdd"}) ||
      is_one_of(name, {"date", "adate", "edate", "jdate", "sdate", "weekdate", "weekdatx", "worddate",
                       "worddatx", "monyy", "yymon", "moyr", "qyr", "julian", "nldate"});
  if (!is_date) return {};
  return {Notation::date, package == Package::sas ? 1 : seconds_a_day, origin};
}

struct Variable {
  Column column;
  Calendar calendar;
  std::string label_set;
  WordIndex words;
};

/// ReadStat's callbacks, and the file in memory that it reads.
struct StatReader {
  std::string_view bytes;
  const std::string& source;
  Package package;
  std::size_t position = 0;
  std::size_t cells = 0;
  std::vector<Variable> variables;
  std::map<std::string, std::vector<std::pair<double, std::string>>> label_sets;
  std::exception_ptr failure;

  void check_size(std::size_t columns, std::size_t cell_count) const {
    const std::size_t most =
        std::max(limits::freely_inflated_bytes, limits::inflation * bytes.size()) / sizeof(double);
    if (columns > limits::columns || cell_count > std::min(most, limits::cells)) {
      fail("{} has more columns or cells than the limits allow; use a part of it", source);
    }
  }

  void add_variable(readstat_variable_t* variable, const char* label_set) {
    check_size(variables.size() + 1, 0);
    const auto text = [](const char* value) { return value != nullptr ? value : ""; };
    Variable& added = variables.emplace_back();
    added.column.name = text(readstat_variable_get_name(variable));
    added.label_set = text(label_set);
    if (readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_NUMERIC) {
      added.calendar = calendar_of(package, text(readstat_variable_get_format(variable)));
      added.column.notation = added.calendar.notation;
    }
  }

  void add_value(readstat_variable_t* described, readstat_value_t value) {
    if (++cells % 65536 == 0) {
      check_cancelled();
      check_size(0, cells);
    }
    Variable& variable = variables.at(readstat_variable_get_index(described));
    Column& column = variable.column;
    double& number = column.numbers.emplace_back(missing);
    const bool is_absent = readstat_value_is_missing(value, described) != 0;
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
      const char* text = is_absent ? nullptr : readstat_string_value(value);
      column.codes.push_back(text == nullptr || *text == '\0' ? -1 : variable.words.add(text));
    } else if (!is_absent) {
      number = number_of(value) / variable.calendar.divisor + variable.calendar.offset;
    }
  }

  void add_label(const char* label_set, readstat_value_t value, const char* label) {
    if (readstat_value_type_class(value) != READSTAT_TYPE_CLASS_NUMERIC || label == nullptr) return;
    if (!is_missing(number_of(value))) label_sets[label_set].emplace_back(number_of(value), label);
  }

  /// A float counts as the decimal that was typed: 1.1, not 1.10000002384.
  static double number_of(readstat_value_t value) {
    const double number = readstat_double_value(value);
    if (readstat_value_type(value) != READSTAT_TYPE_FLOAT || number == std::floor(number)) return number;
    return parse_number(fmt::format("{}", readstat_float_value(value))).value_or(number);
  }

  readstat_off_t seek(readstat_off_t offset, readstat_io_flags_t whence) {
    const std::size_t base = whence == READSTAT_SEEK_SET   ? 0
                             : whence == READSTAT_SEEK_CUR ? position
                                                           : bytes.size();
    if (base + offset > bytes.size()) return -1;
    position = base + offset;
    return static_cast<readstat_off_t>(position);
  }

  ssize_t read(void* buffer, std::size_t count) {
    const std::size_t copied = bytes.copy(static_cast<char*>(buffer), count, position);
    position += copied;
    return static_cast<ssize_t>(copied);
  }
};

StatReader& reader_of(void* context) {
  return *static_cast<StatReader*>(context);
}

/// Keeps exceptions out of ReadStat's C frames.
template <class Call>
int handle(void* context, const Call& call) {
  try {
    call(reader_of(context));
    return READSTAT_HANDLER_OK;
  } catch (...) {
    reader_of(context).failure = std::current_exception();
    return READSTAT_HANDLER_ABORT;
  }
}

void connect(readstat_parser_t* parser, StatReader& reader) {
  readstat_set_io_ctx(parser, &reader);
  readstat_set_open_handler(parser, [](const char*, void*) { return 0; });
  readstat_set_close_handler(parser, [](void*) { return 0; });
  readstat_set_update_handler(parser,
                              [](long, readstat_progress_handler, void*, void*) { return READSTAT_OK; });
  readstat_set_seek_handler(parser, [](readstat_off_t offset, readstat_io_flags_t whence, void* context) {
    return reader_of(context).seek(offset, whence);
  });
  readstat_set_read_handler(parser, [](void* buffer, std::size_t count, void* context) {
    return reader_of(context).read(buffer, count);
  });
  readstat_set_variable_handler(
      parser, [](int, readstat_variable_t* variable, const char* labels, void* context) {
        return handle(context, [&](StatReader& self) { self.add_variable(variable, labels); });
      });
  readstat_set_value_handler(
      parser, [](int, readstat_variable_t* variable, readstat_value_t value, void* context) {
        return handle(context, [&](StatReader& self) { self.add_value(variable, value); });
      });
  readstat_set_value_label_handler(
      parser, [](const char* set, readstat_value_t value, const char* label, void* context) {
        return handle(context, [&](StatReader& self) { self.add_label(set, value, label); });
      });
}

}  // namespace

bool is_stat_file(std::string_view bytes) {
  return stat_format(bytes).has_value();
}

Table read_stat_file(std::string_view bytes, const std::string& source, const std::string& encoding) {
  const std::optional<StatFormat> format = stat_format(bytes);
  if (!format) fail("{} is not a SAS, SPSS or Stata file; save it as CSV", source);
  StatReader reader{bytes, source, format->package};
  const std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)> parser(readstat_parser_init(),
                                                                                &readstat_parser_free);
  connect(parser.get(), reader);
  if (!encoding.empty()) readstat_set_file_character_encoding(parser.get(), encoding.c_str());
  const readstat_error_t status = format->parse(parser.get(), source.c_str(), &reader);
  if (reader.failure) std::rethrow_exception(reader.failure);
  if (status != READSTAT_OK) {
    fail("{} cannot be read: {}; copy or export it again, or give its --encoding", source,
         readstat_error_message(status));
  }
  Table table{.source = source};
  for (Variable& variable : reader.variables) {
    Column& column = table.columns.emplace_back(std::move(variable.column));
    column.words = std::move(variable.words).release();
    column.value_labels = reader.label_sets[variable.label_set];
    if (!is_utf8(column.name) || !std::ranges::all_of(column.words, is_utf8)) fail_not_utf8(source);
    if (column.numbers.size() != table.rows()) fail("{} ends in the middle of a row; copy it again", source);
  }
  return table;
}

}  // namespace synthwatch
