#include "io/delimited.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "io/csv.hpp"
#include "table/column.hpp"
#include "table/frame.hpp"
#include "table/limits.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// Often enough that even the widest table stops within a second.
constexpr std::size_t rows_between_checks = 256;
/// Text is parsed side by side in pieces of about this size, whose cells stay in the cache...
constexpr std::size_t piece_bytes = std::size_t{1} << 19;
/// ...and so many pieces at a time, which bounds the memory that they take before they are joined.
constexpr std::size_t pieces_at_a_time = 32;

/// A column of the file while it is read. R writes a missing value as NA and quotes the label "NA", so where
/// a column has both, the bare ones are missing.
struct CsvCells {
  ColumnBuilder builder;
  Indices bare_nas;
  bool has_quoted_na = false;

  void add(std::string_view cell, bool is_quoted, std::size_t row) {
    builder.add(cell);
    if (cell == "NA" && !is_quoted) bare_nas.push_back(row);
    if (cell == "NA" && is_quoted) has_quoted_na = true;
  }

  void append(const CsvCells& later, std::size_t first_row) {
    builder.append(later.builder);
    for (const std::size_t row : later.bare_nas) bare_nas.push_back(first_row + row);
    has_quoted_na = has_quoted_na || later.has_quoted_na;
  }

  Column finish() && {
    Column column = std::move(builder).finish();
    for (const std::size_t row : has_quoted_na ? bare_nas : Indices()) column.codes[row] = -1;
    return column;
  }
};

/// Joined files repeat their header.
bool repeats_header(const CsvRecord& record, std::span<const std::string> names) {
  return names.size() > 1 && std::ranges::equal(std::span(record.cells).first(names.size()), names, {}, trim);
}

/// Consecutive rows of a file, up to the first that cannot be read.
struct CsvRows {
  std::vector<CsvCells> columns;
  std::size_t count = 0;
  bool has_repeats = false;
  /// What is wrong with the next row: a fault, or so many cells where the header has another number.
  CsvFault fault = CsvFault::none;
  std::size_t odd_cells = 0;

  /// With room for the rows of `text`.
  static CsvRows reserved(const Layout& layout, std::string_view text) {
    const std::size_t width = layout.names.size();
    const std::size_t lines = std::ranges::count(text, '\n');
    const std::size_t expected = std::min({lines, text.size() / width, limits::cells / width}) + 1;
    return {tabulate(width, [&](std::size_t i) { return CsvCells{{layout.names[i], expected}}; })};
  }
};

/// `text` starts at a record.
CsvRows parse_rows(const Layout& layout, std::string_view text) {
  const std::size_t width = layout.names.size();
  CsvRows rows = CsvRows::reserved(layout, text);
  rows.fault = parse_csv(text, layout.delimiter, [&](const CsvRecord& record) {
    const std::span<const std::string> cells = record.cells;
    // A lone "" is how a row of missing values is told from an empty line.
    if (record.filled == 0 && (cells.size() != width || std::ranges::count(record.is_quoted, 1) != 1))
      return true;
    if (cells.size() < width || !std::ranges::all_of(cells.subspan(width), &std::string::empty)) {
      rows.odd_cells = cells.size();
      return false;
    }
    if (repeats_header(record, layout.names)) return rows.has_repeats = true;
    for (std::size_t i = 0; i < width; ++i)
      rows.columns[i].add(cells[i], record.is_quoted[i] != 0, rows.count);
    if (++rows.count % rows_between_checks == 0) check_cancelled();
    return rows.count * width <= limits::cells;
  });
  return rows;
}

/// Throws for the row that ends the piece early. `before` rows precede the piece.
void check_piece(const CsvRows& piece, std::size_t before, const std::string& source) {
  const std::size_t width = piece.columns.size();
  const std::size_t row = before + piece.count + 1;
  if ((row - 1) * width > limits::cells)
    fail("{} has more than {} cells, which is the limit; use a sample of its rows", source, limits::cells);
  if (piece.odd_cells > 0) {
    fail(
        "{}: row {} has {} where the header has {}; correct the row, and put quotes around text that "
        "holds the separator",
        source, row, counted(piece.odd_cells, "cell"), width);
  }
  if (piece.fault == CsvFault::open_quote)
    fail("{}: row {} opens a quote that is not closed; close it, and double any quote in a cell", source,
         row);
  if (piece.fault == CsvFault::long_cell) {
    fail("{}: row {} has a cell longer than {} MiB, which is the limit; shorten it, or close its quote",
         source, row, limits::cell_bytes >> 20);
  }
}

/// The first pieces of the text. Each ends with a line, after an even number of quotes: at a record's end,
/// unless a quote is out of place.
std::vector<std::string_view> first_pieces(std::string_view text) {
  std::vector<std::string_view> pieces;
  while (!text.empty() && pieces.size() < pieces_at_a_time) {
    std::size_t end = 0;
    std::ptrdiff_t quotes = 0;
    for (std::size_t least = piece_bytes; end == 0 || (quotes % 2 == 1 && end < text.size()); least = end) {
      const std::size_t begin = std::exchange(end, end_of_line(text, least));
      quotes += std::ranges::count(text.substr(begin, end - begin), '"');
    }
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end);
  }
  return pieces;
}

/// The rows of the layout's body, with their numbers not yet settled.
Table read_rows(const Layout& layout, const std::string& source) {
  CsvRows all = CsvRows::reserved(layout, layout.body);
  for (std::string_view rest = layout.body; !rest.empty();) {
    std::vector<std::string_view> texts = first_pieces(rest);
    std::vector<CsvRows> pieces(texts.size());
    parallel_for(pieces.size(), [&](std::size_t i) { pieces[i] = parse_rows(layout, texts[i]); });
    Indices first_rows;
    for (std::size_t i = 0; i < pieces.size() && !rest.empty(); ++i) {
      // The cut may have been within a cell, so the rest of the file is read as one piece.
      if (pieces[i].fault == CsvFault::open_quote) pieces[i] = parse_rows(layout, texts[i] = rest);
      check_piece(pieces[i], all.count, source);
      first_rows.push_back(std::exchange(all.count, all.count + pieces[i].count));
      all.has_repeats = all.has_repeats || pieces[i].has_repeats;
      rest.remove_prefix(texts[i].size());
    }
    parallel_for(all.columns.size(), [&](std::size_t column) {
      for (std::size_t i = 0; i < first_rows.size(); ++i)
        all.columns[column].append(pieces[i].columns[column], first_rows[i]);
    });
  }
  Table table{.source = source, .notes = layout.notes, .left_out = layout.left_out};
  for (CsvCells& column : all.columns) table.columns.push_back(std::move(column).finish());
  if (all.has_repeats) table.notes.push_back(source + ": rows that repeat the header are left out.");
  return table;
}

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

/// Whether the first row gives units or descriptions: it has no number, its words are in no other row, and
/// some stand above columns of numbers.
bool starts_with_units(const Table& table) {
  if (table.rows() < 4) return false;
  std::size_t above_numbers = 0;
  for (const Column& column : table.columns) {
    if (!is_missing(column.numbers[0])) return false;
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

}  // namespace

Table read_delimited(std::string_view text, const std::string& source) {
  const Layout layout = find_layout(text, source);
  Table table = read_rows(layout, source);
  parallel_for(table.columns.size(), [&](std::size_t i) { check_words_are_utf8(table.columns[i], source); });
  std::erase_if(table.columns, is_padding);
  if (starts_with_units(table)) {
    table.notes.push_back(source + ": the row of units or descriptions below the header is left out.");
    std::string& units = table.left_out.emplace_back();
    for (const Column& column : table.columns) units += cell_text(column, 0) + layout.delimiter;
    units.pop_back();
    table = take_rows(table, indices_where(table.rows(), [](std::size_t row) { return row > 0; }));
  }
  settle_numbers(table, layout.delimiter);
  return table;
}

}  // namespace synthwatch
