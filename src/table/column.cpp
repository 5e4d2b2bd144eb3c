#include "table/column.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "table/dates.hpp"
#include "table/frame.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// Cells as they are written, before `settle_numbers`.
template <class Text>
Column unsettled_column(std::string name, std::span<const Text> cells) {
  ColumnBuilder builder(std::move(name), cells.size());
  for (const std::string_view cell : cells) builder.add(cell);
  return std::move(builder).finish();
}

Column settled(Column column) {
  Table table;
  table.columns.push_back(std::move(column));
  settle_numbers(table, ',');
  return std::move(table.columns.front());
}

Column take_cells(const Column& column, std::span<const std::size_t> rows) {
  Column taken{.name = column.name,
               .numbers = gather(column.numbers, rows),
               .words = column.words,
               .notation = column.notation,
               .value_labels = column.value_labels,
               .missing_text = column.missing_text,
               .word_labels = column.word_labels};
  if (!column.codes.empty()) taken.codes = gather(column.codes, rows);
  if (!column.places.empty()) taken.places = gather(column.places, rows);
  drop_unused_words(taken);
  return taken;
}

}  // namespace

ColumnBuilder::ColumnBuilder(std::string name, std::size_t expected_rows) : column_{.name = std::move(name)} {
  column_.numbers.reserve(expected_rows);
  column_.places.reserve(expected_rows);
}

void ColumnBuilder::add(std::string_view cell) {
  double& number = column_.numbers.emplace_back(missing);
  std::uint8_t& places = column_.places.emplace_back();
  if (cell.empty() || parse_plain(cell, number, places)) return;
  column_.codes.resize(column_.numbers.size() - 1, -1);
  column_.codes.push_back(words_.add(without_formula_guard(cell)));
}

void ColumnBuilder::append(const ColumnBuilder& later) {
  const std::vector<std::string>& words = later.words_.words();
  const auto new_codes = tabulate(words.size(), [&](std::size_t i) { return words_.add(words[i]); });
  const Column& more = later.column_;
  if (!words.empty()) {
    column_.codes.reserve(column_.numbers.capacity());
    column_.codes.resize(column_.numbers.size(), -1);
  }
  for (const std::int32_t code : more.codes) column_.codes.push_back(code < 0 ? -1 : new_codes[code]);
  column_.numbers.insert(column_.numbers.end(), more.numbers.begin(), more.numbers.end());
  column_.places.insert(column_.places.end(), more.places.begin(), more.places.end());
}

Column ColumnBuilder::finish() && {
  column_.words = std::move(words_).release();
  if (!column_.words.empty()) column_.codes.resize(column_.numbers.size(), -1);
  return std::move(column_);
}

Column number_column(std::string name, std::vector<double> values, Notation notation) {
  return {.name = std::move(name), .numbers = std::move(values), .notation = notation};
}

Column text_column(std::string name, std::span<const std::string> cells) {
  return settled(unsettled_column(std::move(name), cells));
}

Column text_column(std::string name, std::span<const std::string_view> cells) {
  return settled(unsettled_column(std::move(name), cells));
}

Column label_column(std::string name, std::span<const std::int32_t> codes,
                    std::span<const std::string> labels) {
  std::vector<std::string_view> cells(labels.begin(), labels.end());
  cells.emplace_back();
  const Indices rows = tabulate(codes.size(), [&](std::size_t row) -> std::size_t {
    if (codes[row] >= std::ssize(labels)) {
      fail("column {}: row {} has a code with no label; give a label for every code", quoted_name(name),
           row + 1);
    }
    return codes[row] < 0 ? labels.size() : codes[row];
  });
  return settled(take_cells(unsettled_column<std::string_view>(std::move(name), cells), rows));
}

Column boolean_column(std::string name, std::span<const std::int8_t> values) {
  const auto codes =
      tabulate(values.size(), [&](std::size_t row) { return std::min<std::int32_t>(values[row], 1); });
  return label_column(std::move(name), codes, std::vector<std::string>{"False", "True"});
}

std::vector<std::size_t> word_counts(const Column& column) {
  std::vector<std::size_t> counts(column.words.size());
  for (const std::int32_t code : column.codes) {
    if (code >= 0) ++counts[code];
  }
  return counts;
}

void drop_unused_words(Column& column) {
  const std::vector<std::size_t> counts = word_counts(column);
  std::vector<std::int32_t> new_codes(counts.size());
  std::vector<std::string> used;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    new_codes[code] = static_cast<std::int32_t>(used.size());
    if (counts[code] > 0) used.push_back(std::move(column.words[code]));
  }
  column.words = std::move(used);
  if (column.words.empty()) column.codes = std::vector<std::int32_t>();
  for (std::int32_t& code : column.codes) {
    if (code >= 0) code = new_codes[code];
  }
}

void append_number_cell(std::string& text, const Column& column, std::size_t row) {
  if (column.notation == Notation::plain) {
    append_number(text, column.numbers[row], column.places.empty() ? 0 : column.places[row]);
  } else {
    text += format_date_time(column.numbers[row], column.notation);
  }
}

std::string cell_text(const Column& column, std::size_t row) {
  if (column.code(row) >= 0) return column.words[column.code(row)];
  std::string text;
  if (!is_missing(column.numbers[row])) append_number_cell(text, column, row);
  return text;
}

std::size_t Table::rows() const {
  std::size_t count = columns.empty() ? 0 : columns.front().numbers.size();
  for (const Table& table : linked) count += table.rows();
  return count;
}

Table take_rows(const Table& table, std::span<const std::size_t> rows) {
  Table taken{.source = table.source,
              .sha256 = table.sha256,
              .notes = table.notes,
              .left_out = table.left_out,
              .name = table.name};
  taken.columns.resize(table.columns.size());
  parallel_for(taken.columns.size(),
               [&](std::size_t i) { taken.columns[i] = take_cells(table.columns[i], rows); });
  return taken;
}

}  // namespace synthwatch
