#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace synthwatch {

/// What a column's numbers stand for.
enum class Notation {
  plain,
  date,      ///< Days since 1970-01-01.
  datetime,  ///< Seconds since 1970-01-01 00:00 UTC.
  time,      ///< Seconds since midnight.
};

/// A column as it was read, before it is typed together with the same column of other tables. A cell is a
/// number, a word (any other text, such as a label, a written date or `007`), or missing.
struct Column {
  std::string name;
  /// One for each row. NaN where the cell is a word or is missing.
  std::vector<double> numbers;
  /// For each row, an index into `words` or -1. Empty if there are no words.
  std::vector<std::int32_t> codes;
  std::vector<std::string> words;
  Notation notation = Notation::plain;
  /// For each row, the decimals that its number was written with, or 0 for as few as it needs. May be empty.
  std::vector<std::uint8_t> places;
  /// What the numbers mean, where a statistics package says so. Other tables may hold either.
  std::vector<std::pair<double, std::string>> value_labels;
  /// How a missing value is written.
  std::string missing_text;
  /// Value labels of words, which SPSS allows: each word, and what it means.
  std::vector<std::pair<std::string, std::string>> word_labels;

  /// The index of the row's word, or -1.
  [[nodiscard]] std::int32_t code(std::size_t row) const { return codes.empty() ? -1 : codes[row]; }
};

/// NaN is missing.
Column number_column(std::string name, std::vector<double> values, Notation notation = Notation::plain);
/// Cells are read as a CSV file's are, so "12" is a number and "" a missing value.
Column text_column(std::string name, std::span<const std::string> cells);
Column text_column(std::string name, std::span<const std::string_view> cells);
/// The same for cells given as indices into `labels`. A negative index is missing.
Column label_column(std::string name, std::span<const std::int32_t> codes,
                    std::span<const std::string> labels);
/// 0 is "False", a positive value "True" and a negative one a missing value.
Column boolean_column(std::string name, std::span<const std::int8_t> values);

/// The cell as text, with dates in ISO 8601. A missing value is "".
std::string cell_text(const Column& column, std::size_t row);

struct Table {
  /// What messages call the table: its path, if it came from a file.
  std::string source;
  /// The file's SHA-256 in hexadecimal, if it came from one.
  std::string sha256;
  std::vector<Column> columns;
  /// What was left out or assumed in reading the file, with no value from it.
  std::vector<std::string> notes;
  /// The file's text that is in no column: titles, footers, comments, labels, other sheets. It may hold real
  /// values, so an audit searches a release's for them, and never shows it.
  std::vector<std::string> left_out;

  /// Linked tables, such as patients and their visits, are one `Table` that has these in place of columns...
  std::vector<Table> linked;
  /// ...each under its own name.
  std::string name;

  /// Of linked tables, their sum.
  [[nodiscard]] std::size_t rows() const;
};

Table take_rows(const Table& table, std::span<const std::size_t> rows);

struct ReadOptions {
  /// Any name that iconv knows. It applies to the files that do not state their own.
  std::string encoding = "UTF-8";
};

/// Reads delimited text or a SAS, SPSS or Stata file, gzipped or not, or a folder of such files as linked
/// tables.
Table read_table(const std::filesystem::path& path, const ReadOptions& options = {});

/// The table as CSV text. Text that a spreadsheet would run gets a leading apostrophe, which reading removes.
std::string to_csv(const Table& table);

/// What the user says about the columns.
struct ColumnOptions {
  std::vector<std::string> categorical;
  std::vector<std::string> numeric;
  std::vector<std::string> ignore;
  /// The column that names the person, where one has several rows.
  std::string by;
  /// A file of column types, as `inspect` or SDV writes it. The options above override it.
  std::filesystem::path schema;
  /// "dmy" or "mdy": how to read dates such as 01/02/2024 in a file that does not show which comes first.
  std::string date_order;
  /// The table of a multi-table schema whose columns these are.
  std::string table;
};

/// What a column was taken for, as reports state it.
struct ColumnRecord {
  std::string name;
  /// number, date, datetime, time, code, category, identifier, text or ignored.
  std::string type;
  /// Whether the attacks see it.
  bool used = false;
  std::string reason;
};

}  // namespace synthwatch
