#include "io/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "synthwatch/table.hpp"
#include "table/column.hpp"
#include "table/frame.hpp"
#include "table/limits.hpp"

namespace synthwatch {
namespace {

/// libcsv grows its buffer for a cell by this much at a time.
constexpr std::size_t cell_buffer_step = std::size_t{1} << 16;

struct CsvState {
  csv_parser parser{};
  CsvRecord record;
  bool cell_has_quote = false;
  bool is_complete = false;

  static void on_cell(void* text, std::size_t size, void* context) {
    CsvState& state = *static_cast<CsvState*>(context);
    csv_set_opts(&state.parser, 0);
    if (state.record.cells.size() > limits::columns + 1) return;
    state.record.cells.emplace_back(static_cast<const char*>(text), size);
    state.record.is_quoted.push_back(static_cast<char>(std::exchange(state.cell_has_quote, false)));
    state.record.filled += static_cast<std::size_t>(size > 0);
  }

  static void on_record(int /*line_end*/, void* context) {
    static_cast<CsvState*>(context)->is_complete = true;
  }
};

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

std::size_t end_of_line(std::string_view text, std::size_t at) {
  while (at < text.size() && text[at] != '\n' && text[at] != '\r') ++at;
  return std::min(text.size(), at + (text.substr(std::min(at, text.size()), 2) == "\r\n" ? 2 : 1));
}

CsvFault parse_csv(std::string_view text, char delimiter,
                   const std::function<bool(const CsvRecord&)>& visit) {
  CsvState state;
  csv_init(&state.parser, 0);
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> owner(&state.parser, &csv_free);
  csv_set_delim(&state.parser, delimiter);
  csv_set_blk_size(&state.parser, cell_buffer_step);
  csv_set_realloc_func(&state.parser, [](void* buffer, std::size_t size) {
    return size > limits::cell_bytes + cell_buffer_step ? nullptr : std::realloc(buffer, size);
  });
  // libcsv tells neither which cells were quoted nor where a record ends, so each piece that it is fed stops
  // at a quote or a line end. One more line end closes the last record.
  for (std::size_t at = 0; at <= text.size();) {
    std::size_t stop = at;
    while (stop < text.size() && text[stop] != '"' && text[stop] != '\n' && text[stop] != '\r') ++stop;
    const bool is_quote = stop < text.size() && text[stop] == '"';
    const std::string_view piece =
        at == text.size() ? "\n" : text.substr(at, (is_quote ? stop + 1 : end_of_line(text, stop)) - at);
    if (csv_parse(&state.parser, piece.data(), piece.size(), &CsvState::on_cell, &CsvState::on_record,
                  &state) < piece.size()) {
      return csv_error(&state.parser) == CSV_EPARSE ? CsvFault::open_quote : CsvFault::long_cell;
    }
    at += piece.size();
    state.cell_has_quote = state.cell_has_quote || is_quote;
    if (!is_quote && state.parser.quoted != 0) csv_set_opts(&state.parser, CSV_STRICT);
    if (!std::exchange(state.is_complete, false)) continue;
    state.record.end = std::min(at, text.size());
    if (!visit(state.record)) return CsvFault::none;
    state.record.cells.clear();
    state.record.is_quoted.clear();
    state.record.filled = 0;
  }
  return state.parser.quoted != 0 ? CsvFault::open_quote : CsvFault::none;
}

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
