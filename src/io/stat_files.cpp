#include "io/stat_files.hpp"

#include <readstat.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "io/bytes.hpp"
#include "io/delimited.hpp"
#include "options/option.hpp"
#include "table/frame.hpp"
#include "table/limits.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

struct StatFormat {
  Package package;
  readstat_error_t (*parse)(readstat_parser_t*, const char*, void*);
  bool states_encoding = false;
};

/// SPSS's record of the machine ends in a code page. Early versions wrote a number up to 4, whatever it was.
bool states_code_page(std::string_view bytes) {
  const std::size_t record = bytes.find(std::string_view("\7\0\0\0\3\0\0\0\4\0\0\0\10\0\0\0", 16));
  return record < bytes.size() - 48 && bytes[record + 45] != 0;
}

std::optional<StatFormat> stat_format(std::string_view bytes) {
  constexpr std::size_t sas_encoding_at = 70;
  if (bytes.size() <= sas_encoding_at) return std::nullopt;
  if (bytes.substr(12).starts_with("\xc2\xea\x81\x60"))
    return {{Package::sas, &readstat_parse_sas7bdat, bytes[sas_encoding_at] != 0}};
  if (bytes.starts_with("HEADER RECORD*******LIB")) return {{Package::sas, &readstat_parse_xport}};
  if (bytes.starts_with("$FL2") || bytes.starts_with("$FL3"))
    return {{Package::spss, &readstat_parse_sav, states_code_page(bytes)}};
  // Until version 13, Stata's files open with their version, byte order and a 1. From 14 they are UTF-8.
  const bool is_old_stata =
      bytes[0] >= 104 && bytes[0] <= 115 && (bytes[1] == 1 || bytes[1] == 2) && bytes[2] == 1;
  if (!is_old_stata && !bytes.starts_with("<stata_dta>")) return std::nullopt;
  return {{Package::stata, &readstat_parse_dta, !is_old_stata && bytes >= "<stata_dta><header><release>118"}};
}

/// ReadStat would return them as if they were live. Their count is the eighth word of the row size subheader.
void refuse_deleted_rows(std::string_view bytes, const std::string& source) {
  const std::size_t word = bytes[32] == 0x33 ? 8 : 4;
  const std::size_t subheader = bytes.find("\xf7\xf7\xf7\xf7") / word * word;
  if (subheader < bytes.size() - 8 * word &&
      bytes.substr(subheader + 7 * word, word) != std::string(word, '\0')) {
    fail("{} still holds deleted rows; copy it with a DATA step, which drops them", source);
  }
}

/// ReadStat would read a second dataset as rows of the first, and stop silently where the file is cut off.
void check_transport_file(std::string_view bytes, std::size_t end_of_rows, const std::string& source) {
  constexpr std::string_view member = "HEADER RECORD*******MEMB";
  constexpr std::size_t record_bytes = 80;
  if (bytes.find(member) != bytes.rfind(member))
    fail("{} holds several datasets; export the table as a file of its own", source);
  if (bytes.size() % record_bytes != 0 ||
      bytes.find_first_not_of(std::string_view(" \0", 2), end_of_rows) != std::string_view::npos) {
    fail("{} is cut off; copy or export it again", source);
  }
}

constexpr std::size_t cells_between_checks = 65536;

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
  std::size_t last_read = 0;
  /// The bytes from the first value to the last.
  std::size_t start_of_rows = 0;
  std::size_t end_of_rows = 0;
  std::size_t cells = 0;
  std::vector<std::string> left_out;
  std::vector<Variable> variables;
  /// Each holds only labels.
  std::map<std::string, Column> label_sets;
  std::exception_ptr failure;

  void check_size(std::size_t columns, std::size_t cell_count) const {
    const std::size_t most =
        std::max(limits::freely_inflated_bytes, limits::inflation * bytes.size()) / sizeof(double);
    if (columns > limits::columns || cell_count > std::min(most, limits::cells)) {
      fail("{} has more columns or cells than the limits allow; use a part of it", source);
    }
  }

  void leave_out(const char* text) {
    if (text != nullptr && *text != '\0') left_out.emplace_back(text);
  }

  void add_variable(readstat_variable_t* variable, const char* label_set) {
    check_size(variables.size() + 1, 0);
    const auto text = [](const char* value) { return value != nullptr ? value : ""; };
    Variable& added = variables.emplace_back();
    added.column.name = text(readstat_variable_get_name(variable));
    added.label_set = text(label_set);
    leave_out(readstat_variable_get_label(variable));
    if (readstat_variable_get_type_class(variable) == READSTAT_TYPE_CLASS_NUMERIC) {
      added.calendar = calendar_of(package, text(readstat_variable_get_format(variable)));
      added.column.notation = added.calendar.notation;
    }
  }

  void add_value(readstat_variable_t* described, readstat_value_t value) {
    if (cells == 0) start_of_rows = last_read;
    end_of_rows = position;
    if (++cells % cells_between_checks == 0) {
      check_cancelled();
      check_size(0, cells);
    }
    Variable& variable = variables.at(readstat_variable_get_index(described));
    Column& column = variable.column;
    double& number = column.numbers.emplace_back(missing);
    const bool is_absent = readstat_value_is_missing(value, described) != 0;
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_STRING) {
      const char* text = readstat_string_value(value);
      if (is_absent) leave_out(text);
      column.codes.push_back(is_absent || text == nullptr || *text == '\0' ? -1 : variable.words.add(text));
    } else if (!is_absent) {
      number = column.notation == Notation::plain ? number_of(value)
                                                  : epoch_seconds(number_of(value), variable.calendar.epoch);
      if (column.notation == Notation::date) number /= seconds_a_day;
    } else if (readstat_value_is_defined_missing(value, described) != 0) {
      left_out.push_back(format_number(number_of(value)));
    }
  }

  void add_label(const char* label_set, readstat_value_t value, const char* label) {
    leave_out(label);
    if (label == nullptr) return;
    if (readstat_value_type_class(value) == READSTAT_TYPE_CLASS_NUMERIC) {
      if (!is_missing(number_of(value)))
        label_sets[label_set].value_labels.emplace_back(number_of(value), label);
    } else if (const char* word = readstat_string_value(value)) {
      label_sets[label_set].word_labels.emplace_back(word, label);
    }
  }

  /// A float counts as the decimal that was typed: 1.1, not 1.10000002384.
  static double number_of(readstat_value_t value) {
    const double number = readstat_double_value(value);
    if (readstat_value_type(value) != READSTAT_TYPE_FLOAT || number == std::floor(number)) return number;
    return parse_number(fmt::format("{}", readstat_float_value(value))).value_or(number);
  }

  static readstat_off_t seek(readstat_off_t offset, readstat_io_flags_t whence, void* context) {
    StatReader& self = *static_cast<StatReader*>(context);
    if (whence != READSTAT_SEEK_SET)
      offset += whence == READSTAT_SEEK_CUR ? self.position : self.bytes.size();
    if (offset < 0 || offset > std::ssize(self.bytes)) return -1;
    self.position = offset;
    return offset;
  }

  static ssize_t read(void* buffer, std::size_t count, void* context) {
    StatReader& self = *static_cast<StatReader*>(context);
    const std::size_t copied = self.bytes.copy(static_cast<char*>(buffer), count, self.position);
    self.last_read = std::exchange(self.position, self.position + copied);
    return static_cast<ssize_t>(copied);
  }
};

/// Calls a member of the reader that ReadStat passes back as its context. Exceptions stay out of its C
/// frames.
template <auto Member, class... Arguments>
int handle(void* context, Arguments... arguments) {
  StatReader& reader = *static_cast<StatReader*>(context);
  try {
    (reader.*Member)(arguments...);
    return READSTAT_HANDLER_OK;
  } catch (...) {
    reader.failure = std::current_exception();
    return READSTAT_HANDLER_ABORT;
  }
}

void connect(readstat_parser_t* parser, StatReader& reader) {
  readstat_set_io_ctx(parser, &reader);
  readstat_set_open_handler(parser, [](auto...) { return 0; });
  readstat_set_close_handler(parser, [](auto...) { return 0; });
  readstat_set_update_handler(parser, [](auto...) { return READSTAT_OK; });
  readstat_set_seek_handler(parser, &StatReader::seek);
  readstat_set_read_handler(parser, &StatReader::read);
  readstat_set_metadata_handler(parser, [](auto* metadata, void* context) {
    return handle<&StatReader::leave_out>(context, readstat_get_file_label(metadata));
  });
  readstat_set_variable_handler(parser, [](int, auto* variable, const char* labels, void* context) {
    return handle<&StatReader::add_variable>(context, variable, labels);
  });
  readstat_set_value_handler(parser, [](int, auto* variable, auto value, void* context) {
    return handle<&StatReader::add_value>(context, variable, value);
  });
  readstat_set_value_label_handler(parser, [](const char* set, auto value, auto* label, void* context) {
    return handle<&StatReader::add_label>(context, set, value, label);
  });
}

}  // namespace

std::optional<Table> read_stat_file(std::string_view bytes, const std::string& source,
                                    const std::string& encoding) {
  const std::optional<StatFormat> format = stat_format(bytes);
  if (!format) return std::nullopt;
  if (format->parse == &readstat_parse_sas7bdat) refuse_deleted_rows(bytes, source);
  StatReader reader{bytes, source, format->package};
  const std::unique_ptr<readstat_parser_t, void (*)(readstat_parser_t*)> parser(readstat_parser_init(),
                                                                                &readstat_parser_free);
  connect(parser.get(), reader);
  if (!encoding.empty() && !format->states_encoding)
    readstat_set_file_character_encoding(parser.get(), encoding.c_str());
  const readstat_error_t status = format->parse(parser.get(), source.c_str(), &reader);
  if (reader.failure) std::rethrow_exception(reader.failure);
  if (status != READSTAT_OK) {
    fail("{} cannot be read: {}; copy or export it again, or give its {}", source,
         readstat_error_message(status), "encoding"_option);
  }
  if (format->parse == &readstat_parse_xport && reader.cells > 0)
    check_transport_file(bytes, reader.end_of_rows, source);
  // Notes, attributes and whatever else lies around the rows.
  collect_texts(bytes.substr(0, reader.start_of_rows), reader.left_out);
  collect_texts(bytes.substr(reader.end_of_rows), reader.left_out);
  std::ranges::sort(reader.left_out);
  Table table{.source = source};
  std::ranges::unique_copy(reader.left_out, std::back_inserter(table.left_out));
  for (Variable& variable : reader.variables) {
    Column& column = table.columns.emplace_back(std::move(variable.column));
    column.words = std::move(variable.words).release();
    column.value_labels = reader.label_sets[variable.label_set].value_labels;
    column.word_labels = reader.label_sets[variable.label_set].word_labels;
    if (!is_utf8(column.name) || !std::ranges::all_of(column.words, is_utf8)) fail_not_utf8(source);
    if (column.numbers.size() != table.rows()) fail("{} ends in the middle of a row; copy it again", source);
  }
  return table;
}

}  // namespace synthwatch
