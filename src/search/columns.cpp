#include "search/columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "base/parallel.hpp"
#include "search/counting.hpp"
#include "table/column.hpp"
#include "table/matching.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// A measurement can pass for an identifier from six digits on. A real one is sought from seven.
constexpr double least_searched_number = 1e5;
constexpr double least_sought_number = 1e6;
/// Labels are sought if there are this many, and one for every ten persons.
constexpr std::size_t fewest_sought_labels = 50;
/// Cells up to this mean length may be parts of one name, and up to this length, of one number.
constexpr std::size_t most_part_bytes = 24;
constexpr std::size_t most_part_digits = 8;

struct TypedColumn {
  const Column* column = nullptr;
  ColumnRecord record;
};

std::vector<std::string> headers_of(const Table& table) {
  return tabulate(table.columns.size(), [&](std::size_t i) { return table.columns[i].name; });
}

std::vector<TypedColumn> typed_columns(const Table& table, std::span<const ColumnRecord> records) {
  const auto known = tabulate(records.size(), [&](std::size_t i) { return records[i].name; });
  const auto matches = match_names(known, headers_of(table));
  return tabulate(matches.size(), [&](std::size_t i) -> TypedColumn {
    if (const auto match = matches[i]) return {&table.columns[i], records[*match]};
    // It has no header, and was given a name.
    const std::string name = i == 0 ? std::string(row_names) : fmt::format("(column {})", i + 1);
    const auto named = std::ranges::find(records, name, &ColumnRecord::name);
    return {&table.columns[i], named != records.end() ? *named : ColumnRecord{name, "ignored"}};
  });
}

bool is_measured(const ColumnRecord& record) {
  return !is_one_of(record.type, {"category", "identifier", "text", "ignored"});
}

bool is_whole_from(double number, double least) {
  return number >= least && number == std::floor(number);
}

bool is_sought(const TypedColumn& typed, std::size_t persons) {
  const Column& column = *typed.column;
  if (typed.record.type == "category")
    return column.words.size() >= std::max(fewest_sought_labels, persons / 10);
  if (typed.record.type != "number") return !is_measured(typed.record);
  // Phone and insurance numbers under a header that does not say so.
  const auto is_long = [](double number) { return is_whole_from(number, least_sought_number); };
  const std::size_t long_numbers = std::ranges::count_if(column.numbers, is_long);
  const std::size_t numbers = column.numbers.size() - std::ranges::count_if(column.numbers, is_missing);
  return long_numbers > 0 && 10 * long_numbers >= 9 * numbers;
}

/// Whether the column may hold a part of a name or of a number.
bool is_piece(const TypedColumn& typed) {
  const std::vector<std::string>& words = typed.column->words;
  std::size_t bytes = 0;
  for (const std::string& word : words) bytes += word.size();
  const bool is_named = fold(typed.record.name).find("name") != std::string::npos;
  return (!typed.record.used || is_named) && bytes <= most_part_bytes * words.size();
}

bool is_piece_of_a_name(const TypedColumn& typed) {
  const std::vector<std::string>& words = typed.column->words;
  const auto has_digit = [](const std::string& word) { return std::ranges::any_of(word, is_digit); };
  return 10 * std::ranges::count_if(words, has_digit) < std::ssize(words) && is_piece(typed);
}

bool is_piece_of_a_number(const TypedColumn& typed) {
  const Column& column = *typed.column;
  const auto is_long = [](double number) { return number >= powers_of_ten[most_part_digits]; };
  const auto is_long_word = [](const std::string& word) { return word.size() > most_part_digits; };
  return is_piece(typed) && !is_piece_of_a_name(typed) && std::ranges::none_of(column.numbers, is_long) &&
         std::ranges::none_of(column.words, is_long_word);
}

/// Each with the next and with the one after, and with both if `in_threes`.
std::vector<Indices> neighbours_among(const Indices& columns, bool in_threes) {
  std::vector<Indices> groups;
  for (std::size_t i = 0; i + 1 < columns.size(); ++i) {
    groups.push_back({columns[i], columns[i + 1]});
    if (i + 2 < columns.size()) groups.push_back({columns[i], columns[i + 2]});
  }
  for (std::size_t i = 0; in_threes && i + 2 < columns.size(); ++i)
    groups.push_back({columns[i], columns[i + 1], columns[i + 2]});
  return groups;
}

/// The rows of some columns, each as one text. None if a column is null.
Texts joined_rows(const std::vector<const Column*>& columns) {
  if (contains(columns, nullptr)) return {};
  return {columns[0]->numbers.size(), [columns](std::size_t row, std::string& buffer) -> std::string_view {
            if (columns.size() == 1) return searched_text(*columns[0], row, buffer);
            std::string cell;
            buffer.clear();
            for (const Column* column : columns) buffer.append(searched_text(*column, row, cell)) += ' ';
            return trim(buffer);
          }};
}

/// Each word once, and each number once. Of measurements, only the long whole numbers.
Texts distinct_cells(const Column& column, bool holds_measurements) {
  std::vector<std::pair<double, std::size_t>> numbers;
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    const double number = column.numbers[row];
    if (holds_measurements ? is_whole_from(number, least_searched_number) : !is_missing(number))
      numbers.emplace_back(number, row);
  }
  boost::sort::pdqsort(numbers.begin(), numbers.end());
  Indices rows;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i == 0 || numbers[i].first != numbers[i - 1].first) rows.push_back(numbers[i].second);
  }
  const std::size_t words = column.words.size();
  const std::size_t count = words + rows.size();
  return {count, [&column, words, rows = std::move(rows)](std::size_t i, std::string& buffer) {
            return i < words ? column.words[i] : searched_text(column, rows[i - words], buffer);
          }};
}

Texts without_counters(Texts texts) {
  const std::vector<bool> counts = find_counting(texts).counts;
  if (!contains(counts, true)) return texts;
  Indices kept = indices_where(texts.count, [&](std::size_t i) { return !counts[i]; });
  const std::size_t count = kept.size();
  return {count, [all = std::move(texts.text), kept = std::move(kept)](std::size_t i, std::string& buffer) {
            return all(kept[i], buffer);
          }};
}

Haystack outside_the_columns(const Table& release) {
  std::vector<std::string_view> lines = left_out_lines(release);
  for (const Column& column : release.columns) {
    lines.emplace_back(column.name);
    for (const auto& [number, label] : column.value_labels) lines.emplace_back(label);
  }
  return {{Place::Kind::left_out}, {lines.size(), [lines](std::size_t i, std::string&) { return lines[i]; }}};
}

std::vector<const Column*> columns_at(const std::vector<TypedColumn>& columns, const Indices& group) {
  return tabulate(group.size(), [&](std::size_t i) { return columns[group[i]].column; });
}

std::vector<std::string> names_at(const std::vector<TypedColumn>& columns, const Indices& group,
                                  const std::string& prefix) {
  return tabulate(group.size(), [&](std::size_t i) { return prefix + columns[group[i]].record.name; });
}

}  // namespace

std::string_view searched_text(const Column& column, std::size_t row, std::string& buffer) {
  buffer.clear();
  if (column.code(row) >= 0) {
    const std::string_view word = trim(column.words[column.code(row)]);
    return word.size() <= longest_marker && missing_marker(fold(word)) != Marker::none ? "" : word;
  }
  const double number = column.numbers[row];
  if (is_missing(number)) return buffer;
  if (column.notation == Notation::plain && number == std::floor(number)) {
    buffer = std::abs(number) < 1e18 ? std::to_string(std::llround(number)) : fmt::format("{:.0f}", number);
  } else {
    append_number_cell(buffer, column, row);
    const bool has_decimals = column.notation == Notation::plain && buffer.find('e') == std::string::npos;
    while (has_decimals && buffer.ends_with('0')) buffer.pop_back();
  }
  return buffer;
}

std::vector<std::string_view> left_out_lines(const Table& table) {
  std::vector<std::string_view> lines;
  for (const std::string_view text : table.left_out) {
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = std::min(text.find_first_of("\r\n", begin), text.size());
      if (end > begin) lines.push_back(text.substr(begin, end - begin));
    }
  }
  return lines;
}

std::vector<Source> sources_of(std::span<const SearchedTable> tables) {
  std::vector<Source> sources;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const SearchedTable& table = tables[index];
    if (table.train.table == nullptr || table.train.persons.empty()) continue;
    const std::vector<TypedColumn> columns = typed_columns(*table.train.table, table.columns);
    std::vector<TypedColumn> unseen(columns.size());
    if (table.holdout.table != nullptr) {
      for (const TypedColumn& theirs : typed_columns(*table.holdout.table, table.columns)) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
          if (columns[i].record.name == theirs.record.name) unseen[i] = theirs;
        }
      }
    }
    const std::size_t persons =
        std::min(std::ranges::max(table.train.persons) + 1, table.train.table->rows());
    std::vector<Indices> groups;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (is_sought(columns[i], persons)) groups.push_back({i});
    }
    const auto is_name = [&](std::size_t i) { return is_piece_of_a_name(columns[i]); };
    for (const Indices& pair : neighbours_among(indices_where(columns.size(), is_name), false))
      groups.push_back(pair);
    for (const Indices& group : groups) {
      sources.push_back({index, names_at(columns, group, table.prefix),
                         group.size() > 1 || columns[group[0]].record.used,
                         joined_rows(columns_at(columns, group)), joined_rows(columns_at(unseen, group))});
    }
  }
  return sources;
}

std::vector<std::array<const Column*, 2>> feature_columns(const SearchedTable& table) {
  const std::vector<TypedColumn> unseen = typed_columns(*table.holdout.table, table.columns);
  std::vector<std::array<const Column*, 2>> features;
  for (const TypedColumn& ours : typed_columns(*table.train.table, table.columns)) {
    const auto theirs = std::ranges::find_if(
        unseen, [&](const TypedColumn& other) { return other.record.name == ours.record.name; });
    const bool is_feature = ours.record.type == "category" || is_measured(ours.record);
    if (is_feature && theirs != unseen.end()) features.push_back({ours.column, theirs->column});
  }
  return features;
}

UnattackedCells unattacked_cells(const SearchedTable& table) {
  const auto has_digit = [](const std::string& word) { return std::ranges::any_of(word, is_digit); };
  UnattackedCells cells;
  bool has_figures = false;
  for (const TypedColumn& typed : typed_columns(*table.release, table.columns)) {
    const Column& column = *typed.column;
    if (typed.record.used) {
      cells.attacked.push_back(&column);
    } else if (typed.record.type != "identifier" ||
               !find_counting(distinct_cells(column, false)).is_counter) {
      cells.unattacked.push_back(&column);
      cells.names.push_back(table.prefix + typed.record.name);
      has_figures = has_figures || std::ranges::any_of(column.words, has_digit) ||
                    !std::ranges::all_of(column.numbers, is_missing);
    }
  }
  return has_figures ? cells : UnattackedCells();
}

std::vector<Haystack> haystacks_of(std::span<const SearchedTable> tables) {
  std::vector<Haystack> haystacks;
  for (const SearchedTable& table : tables) {
    if (table.release == nullptr) continue;
    const std::vector<TypedColumn> columns = typed_columns(*table.release, table.columns);
    const std::size_t first = haystacks.size();
    haystacks.resize(first + columns.size());
    parallel_for(columns.size(), [&](std::size_t i) {
      const bool holds_measurements = columns[i].record.used && is_measured(columns[i].record);
      haystacks[first + i] = {{holds_measurements ? Place::Kind::measurements : Place::Kind::text,
                               names_at(columns, {i}, table.prefix)},
                              without_counters(distinct_cells(*columns[i].column, holds_measurements))};
    });
    haystacks.push_back(outside_the_columns(*table.release));
    for (const auto is_like : {is_piece_of_a_name, is_piece_of_a_number}) {
      const Indices pieces =
          indices_where(columns.size(), [&](std::size_t i) { return is_like(columns[i]); });
      for (const Indices& group : neighbours_among(pieces, true)) {
        haystacks.push_back({{Place::Kind::text, names_at(columns, group, table.prefix)},
                             joined_rows(columns_at(columns, group))});
      }
    }
  }
  return haystacks;
}

}  // namespace synthwatch
