#include <utility>

#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "synthwatch/table.hpp"
#include "table/column.hpp"
#include "table/frame.hpp"

namespace synthwatch {
namespace {

bool is_signed_number(std::string_view text) {
  return (text.starts_with('+') || text.starts_with('-')) &&
         (text.find_first_not_of("0123456789.", 1) == std::string_view::npos || fold(text) == "-inf");
}

/// Quotes every separator that a reader might try, and the spaces that it would trim.
std::string csv_cell(std::string_view text) {
  std::string cell = looks_like_formula(text) && !is_signed_number(text) ? "'" : "";
  if (text.find_first_of(",;\t|\"\r\n") == std::string_view::npos && trim(text) == text)
    return cell.append(text);
  cell.insert(0, 1, '"');
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

/// A column with its text ready to be written.
struct CsvColumn {
  const Column& column;
  std::vector<std::string> words;
  std::string missing_text;
};

void append_row(std::string& text, std::span<const CsvColumn> columns, std::size_t row) {
  const std::size_t start = text.size();
  for (const auto& [column, words, missing_text] : columns) {
    if (column.code(row) >= 0) {
      text += words[column.code(row)];
    } else if (is_missing(column.numbers[row])) {
      text += missing_text;
    } else {
      append_number_cell(text, column, row);
    }
    text += ',';
  }
  text.back() = '\n';
  if (text.size() - start == columns.size())
    text.insert(start, "\"\"");  // Readers skip a row with nothing in it.
}

}  // namespace

std::string to_csv(const Table& table) {
  std::string text;
  std::vector<CsvColumn> columns;
  for (const Column& column : table.columns) {
    text += (columns.empty() ? "" : ",") + csv_cell(column.name);
    columns.push_back(
        {column, tabulate(column.words.size(), [&](std::size_t i) { return csv_cell(column.words[i]); }),
         csv_cell(column.missing_text)});
  }
  text += '\n';
  constexpr std::size_t block = 4096;  // Rows enough to outweigh handing them to a thread.
  std::vector<std::string> pieces((table.rows() + block - 1) / block);
  parallel_blocks(table.rows(), block, [&](std::size_t begin, std::size_t end) {
    std::string piece;
    for (std::size_t row = begin; row < end; ++row) append_row(piece, columns, row);
    pieces[begin / block] = std::move(piece);
  });
  std::size_t size = text.size();
  for (const std::string& piece : pieces) size += piece.size();
  text.reserve(size);
  for (std::string& piece : pieces) text += std::exchange(piece, {});
  return text;
}

}  // namespace synthwatch
