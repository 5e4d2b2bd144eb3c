#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "synthwatch/table.hpp"
#include "table/text.hpp"

namespace synthwatch {

/// The text without the apostrophe that keeps a spreadsheet from running it.
inline std::string_view without_formula_guard(std::string_view text) {
  return text.starts_with('\'') && looks_like_formula(text) ? text.substr(1) : text;
}

/// Makes a column from its cells as they are written. `settle_numbers` must follow.
class ColumnBuilder {
 public:
  ColumnBuilder(std::string name, std::size_t expected_rows);
  void add(std::string_view cell);
  /// Adds the cells of the rows that follow.
  void append(const ColumnBuilder& later);
  Column finish() &&;

 private:
  Column column_;
  WordIndex words_;
};

/// Decides whether each column's decimal mark is a point or a comma, and turns numbers that are written with
/// separators into plain ones. Whether 1,234 is a thousand or so follows from the column's other cells, then
/// from the other columns, then from the delimiter. Throws if none of them tells.
void settle_numbers(Table& table, char delimiter);

/// How many rows hold each word.
std::vector<std::size_t> word_counts(const Column& column);

void drop_unused_words(Column& column);

/// Appends the row's number, which must not be NaN, in the column's notation.
void append_number_cell(std::string& text, const Column& column, std::size_t row);

}  // namespace synthwatch
