#include "io/delimited.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "table/column.hpp"
#include "table/decimal_marks.hpp"
#include "table/frame.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

void check_words_are_utf8(const Column& column, const std::string& source) {
  const auto word = std::ranges::find_if_not(column.words, is_utf8);
  if (word == column.words.end()) return;
  const auto row = std::ranges::find(column.codes, word - column.words.begin()) - column.codes.begin();
  fail_not_utf8(fmt::format("{}: row {} of column {}", source, row + 1, quoted_name(column.name)));
}

/// What a separator at the end of each line leaves.
bool is_padding(const Column& column) {
  return column.name.empty() && column.words.empty() && std::ranges::all_of(column.numbers, is_missing);
}

/// Joined files repeat their header.
bool repeats_header(const Table& table, std::size_t row) {
  return std::ranges::all_of(table.columns, [&](const Column& column) {
    return column.code(row) < 0 ? column.name.empty() : trim(column.words[column.code(row)]) == column.name;
  });
}

/// Whether the first row gives units or descriptions: it has no number, its words are in no other row, and
/// some stand above columns of numbers.
bool starts_with_units(const Table& table) {
  if (table.rows() < 4) return false;
  std::size_t above_numbers = 0;
  for (const Column& column : table.columns) {
    if (!is_missing(column.numbers[0])) return false;
  }
  for (const Column& column : table.columns) {
    const std::int32_t code = column.code(0);
    if (code < 0) continue;
    const std::string& word = column.words[code];
    if (could_be_number(word) && std::ranges::any_of(word, is_digit)) return false;
    if (std::ranges::count(column.codes, code) > 1) return false;
    const bool is_unit = missing_marker(fold(word)) != Marker::usual;
    above_numbers +=
        static_cast<std::size_t>(is_unit && !is_missing(column.numbers[1]) && !is_missing(column.numbers[2]));
  }
  return above_numbers >= 2;
}

void drop_header_rows(Table& table) {
  const bool has_units = starts_with_units(table);
  const bool may_repeat =
      table.columns.size() > 1 && std::ranges::all_of(table.columns, [](const Column& column) {
        return column.name.empty() || !column.words.empty();
      });
  if (!has_units && !may_repeat) return;
  const Indices rows = indices_where(
      table.rows(), [&](std::size_t row) { return !(row == 0 && has_units) && !repeats_header(table, row); });
  if (rows.size() == table.rows()) return;
  table.notes.push_back(fmt::format("{}: {} left out.", table.source,
                                    has_units ? "the row of units or descriptions below the header is"
                                              : "rows that repeat the header are"));
  table = take_rows(table, rows);
}

}  // namespace

Table read_delimited(std::string_view text, const std::string& source) {
  const Layout layout = find_layout(text, source);
  Table table{.source = source, .columns = read_body(layout, source), .notes = layout.notes};
  parallel_for(table.columns.size(), [&](std::size_t i) { check_words_are_utf8(table.columns[i], source); });
  std::erase_if(table.columns, is_padding);
  drop_header_rows(table);
  settle_numbers(table, layout.delimiter);
  return table;
}

}  // namespace synthwatch
