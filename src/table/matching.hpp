#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "synthwatch/table.hpp"
#include "table/dates.hpp"
#include "table/frame.hpp"
#include "table/schema.hpp"
#include "table/text.hpp"

namespace synthwatch {

/// Fewer cells than this can agree, or differ, by chance.
inline constexpr std::size_t telling_cells = 20;

/// A column of numbers or dates may hold one other cell, such as a remark, for every nine of them.
inline constexpr std::size_t values_per_remark = 9;

/// What one distinct word of a column could be.
struct Word {
  std::size_t count = 0;
  std::string folded;
  Marker marker = Marker::none;
  double number = missing;
  std::optional<WrittenDate> date;
};

Word read_word(std::string_view text, std::size_t count);

/// The part of a matched column that one table holds.
struct ColumnPart {
  /// The table's place in the dataset.
  std::size_t index = 0;
  const Table* table = nullptr;
  const Column* column = nullptr;
  bool is_real = false;
  /// The order of day and month that the table's columns show, if they agree.
  DateOrder file_order = DateOrder::unknown;
  std::vector<Word> words;
  /// Cells that are not words.
  std::size_t numbers = 0;
  std::size_t blanks = 0;
  /// The cells under the column's final type.
  std::vector<double> values;

  /// The cells of the words for which `holds` is true.
  template <class Predicate>
  [[nodiscard]] std::size_t cells_where(const Predicate& holds) const {
    std::size_t cells = 0;
    for (const Word& word : words) cells += holds(word) ? word.count : 0;
    return cells;
  }
  [[nodiscard]] std::size_t filled() const {
    return numbers + cells_where([](const Word& word) { return word.marker == Marker::none; });
  }
  [[nodiscard]] bool is_filled(std::size_t row) const {
    return column->code(row) < 0 ? !is_missing(column->numbers[row])
                                 : words[column->code(row)].marker == Marker::none;
  }
  /// "FILE: column 'NAME'", to open a message.
  [[nodiscard]] std::string place() const;
  /// Sets `values` to the column's numbers, with `word_values[code]` for each word.
  void fill_values(std::span<const double> word_values);
};

/// The columns of one name in all the tables, in the tables' order, while they are typed.
struct MatchedColumn {
  Field field;
  Declaration declared;
  std::vector<ColumnPart> parts;
  std::vector<std::string> notes;

  void set_kind(FieldKind kind, std::string reason) {
    field.kind = kind;
    field.reason = std::move(reason);
  }
  /// The parts that decide the type: the real tables', or all if no real table has the column.
  [[nodiscard]] std::span<const ColumnPart> deciding() const;
};

/// The least and the greatest finite value of the parts, or NaN.
std::pair<double, double> finite_range(std::span<const ColumnPart> parts);
/// How many different values the parts hold.
std::size_t count_distinct(std::span<const ColumnPart> parts);

/// The name of a header cell that is empty or that a library made up for an index.
inline constexpr std::string_view row_names = "(row names)";

/// Matches the columns of all tables by name, in the order that they are first met.
std::vector<MatchedColumn> match_columns(std::span<const Table* const> tables, std::size_t real_tables);

/// Where each of `names` is among `known`: exactly or else, if only one fits, but for case and punctuation.
std::vector<std::optional<std::size_t>> match_names(std::span<const std::string> known,
                                                    std::span<const std::string> names);

/// The same for one name.
std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name);

/// Fills in each part's words and counts.
void read_words(MatchedColumn& column);

}  // namespace synthwatch
