#include <algorithm>
#include <map>
#include <span>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "io/csv.hpp"
#include "io/delimited.hpp"
#include "options/option.hpp"
#include "table/column.hpp"
#include "table/limits.hpp"

namespace synthwatch {
namespace {

/// The layout is judged from the start of the file: more records than any titles take, and room for long
/// cells.
constexpr std::size_t sampled_records = 100;
constexpr std::size_t sampled_bytes = 4 * limits::cell_bytes;
/// Exports put a few lines of titles above a table, and a legend below it. Many more would be rows.
constexpr std::size_t most_title_lines = 20;
constexpr std::size_t most_footer_lines = 50;

/// The first records that hold anything, with their cells trimmed.
std::vector<CsvRecord> first_records(std::string_view text, char delimiter) {
  std::vector<CsvRecord> records;
  parse_csv(text.substr(0, end_of_line(text, sampled_bytes)), delimiter, [&](CsvRecord record) {
    for (std::string& cell : record.cells) cell = std::string(trim(cell));
    record.filled = record.cells.size() - std::ranges::count(record.cells, "");
    if (record.filled > 0) records.push_back(std::move(record));
    return records.size() < sampled_records;
  });
  return records;
}

/// The commonest number of cells above one, and how many records have it, or end in an empty one more.
std::pair<std::size_t, std::size_t> usual_width(std::span<const CsvRecord> records) {
  std::map<std::size_t, std::size_t> counts;
  for (const CsvRecord& record : records) {
    if (record.cells.size() > 1) ++counts[record.cells.size()];
    if (record.cells.size() > 2 && record.cells.back().empty()) ++counts[record.cells.size() - 1];
  }
  std::pair<std::size_t, std::size_t> best = {1, 0};
  for (const auto& [width, count] : counts) {
    if (count >= best.second) best = {width, count};
  }
  return best;
}

std::size_t value_cells(const CsvRecord& record) {
  return std::ranges::count_if(record.cells, is_value);
}

std::ptrdiff_t quotes_in_cells(std::span<const CsvRecord> records) {
  std::ptrdiff_t quotes = 0;
  for (const CsvRecord& record : records) {
    for (const std::string& cell : record.cells) quotes += std::ranges::count(cell, '"');
  }
  return quotes;
}

/// There, commas are decimal marks.
bool is_one_column_of_numbers(std::string_view text) {
  const std::string_view head = text.substr(0, sampled_bytes);
  if (head.substr(0, end_of_line(head, 0)).find_first_of(",;\t|") != std::string_view::npos) return false;
  const std::vector<CsvRecord> records = first_records(text, ';');
  const auto is_number = [](const CsvRecord& row) {
    return row.cells.size() == 1 && is_numeral(row.cells[0]);
  };
  return records.size() > 1 && std::ranges::all_of(std::span(records).subspan(1), is_number);
}

/// The delimiter that cuts most records alike. Commas lose ties, as they also occur in numbers and text. One
/// that cuts all records alike also wins if it leaves fewer quotes inside cells: the other was cutting quoted
/// text.
char choose_delimiter(std::string_view text) {
  if (is_one_column_of_numbers(text)) return ';';
  char best = ',';
  std::pair<std::size_t, bool> best_score;
  std::ptrdiff_t best_quotes = 0;
  for (const char delimiter : {'\t', ';', '|', ','}) {
    if (text.substr(0, sampled_bytes).find(delimiter) == std::string_view::npos) continue;
    const std::vector<CsvRecord> records = first_records(text, delimiter);
    const auto [width, count] = usual_width(records);
    if (count == 0 || records.empty()) continue;
    const std::size_t first_width = records.front().cells.size();
    const bool fits_first = first_width > 1 && first_width + 1 >= width;
    const std::pair score(count + static_cast<std::size_t>(fits_first), fits_first);
    const std::ptrdiff_t quotes = quotes_in_cells(records);
    const bool is_plausible = 2 * count > records.size() || fits_first || delimiter == ',';
    if ((is_plausible && score > best_score) || (count == records.size() && quotes < best_quotes)) {
      best = delimiter;
      best_score = score;
      best_quotes = quotes;
    }
  }
  return best;
}

/// The first record that names most columns, unless a fuller one with no values follows it.
std::size_t find_header(std::span<const CsvRecord> records) {
  const std::size_t width = usual_width(records).first;
  const std::size_t count = usual_width(records).second;
  if (2 * count <= records.size() && records.front().cells.size() == 1 && count < 3) return 0;
  std::size_t most = 0;
  for (const CsvRecord& record : records) most = std::max(most, std::min(record.filled, width));
  const auto named = [&](std::size_t i) {
    const CsvRecord& record = records[i];
    const bool has_row_names =
        record.cells[0].empty() || (record.cells.size() + 1 == width && record.filled > 1);
    return record.filled + static_cast<std::size_t>(has_row_names);
  };
  std::size_t header = 0;
  while (2 * named(header) <= most) ++header;
  for (std::size_t next = header + 1; next + 1 < records.size() && next < header + most_title_lines; ++next) {
    if (records[next].filled >= most) {
      const bool is_header = value_cells(records[next]) == 0 && value_cells(records[next + 1]) > 0;
      return is_header && records[header].filled < most && (named(header) < most || next > header + 1)
                 ? next
                 : header;
    }
  }
  return header;
}

/// R's write.table leaves the row names' column out of the header.
bool omits_row_names(const CsvRecord& header, std::span<const CsvRecord> rows) {
  const auto is_longer = [&](const CsvRecord& row) { return row.cells.size() == header.cells.size() + 1; };
  std::vector<std::string_view> names;
  for (const CsvRecord& row : rows) names.emplace_back(row.cells.front());
  std::ranges::sort(names);
  const auto ending_filled =
      std::ranges::count_if(rows, [](const CsvRecord& row) { return !row.cells.back().empty(); });
  return 2 * ending_filled > std::ssize(rows) && std::ranges::all_of(rows, is_longer) &&
         std::ranges::adjacent_find(names) == names.end();
}

/// `above` is the text of the other rows. A label that they hold too is a level.
bool is_total(const CsvRecord& record, std::string_view above) {
  const auto label =
      std::ranges::find_if(record.cells, [](const std::string& cell) { return !cell.empty(); });
  return is_one_of(header_key(*label),
                   {"total", "totals", "grandtotal", "sum", "subtotal", "totalgénéral", "summe", "gesamt"}) &&
         value_cells(record) + 1 == record.filled && above.find(*label) == std::string_view::npos;
}

/// A line of text below the table, as against a row that is cut off or nearly empty.
bool is_remark(const CsvRecord& record, std::size_t width, bool follows_blank,
               std::span<const CsvRecord> rows) {
  const std::string& first = record.cells.front();
  if (first.empty() || is_value(first) || missing_marker(fold(first)) != Marker::none) return false;
  if (width == 1) return first.starts_with("```");
  const bool reads_as_note = contains(std::string_view("#*(`"), first[0]) || contains(first, ':');
  const auto starts_with_value =
      std::ranges::count_if(rows, [](const CsvRecord& row) { return is_value(row.cells[0]); });
  const bool is_out_of_place = 2 * starts_with_value > std::ssize(rows);
  if (record.cells.size() < width) {
    return record.filled == 1 ? reads_as_note || follows_blank || is_out_of_place || contains(first, ' ')
                              : record.filled <= 3 && (reads_as_note || follows_blank || is_out_of_place);
  }
  return record.filled == 1 && (is_out_of_place || (width > 2 && (reads_as_note || follows_blank)));
}

/// Takes the last line that holds anything off the text.
std::string_view cut_last_line(std::string_view& text, char delimiter) {
  const std::size_t last = text.find_last_not_of(std::string{delimiter, ' ', '\t', '\r', '\n', '\x1a'});
  if (last == std::string_view::npos) return {};
  const std::size_t start = text.find_last_of("\r\n", last) + 1;
  const std::string_view line = text.substr(start, end_of_line(text, last) - start);
  text = text.substr(0, start);
  return line;
}

void cut_footer(Layout& layout, std::span<const CsvRecord> rows, const std::string& source) {
  std::size_t lines = 0;
  std::string_view rest = layout.body;
  for (; lines < most_footer_lines; ++lines) {
    const std::string_view line = cut_last_line(rest, layout.delimiter);
    const std::vector<CsvRecord> records = first_records(line, layout.delimiter);
    if (records.size() != 1 || rest.empty() || std::ranges::count(line, '"') % 2 != 0) break;
    std::string_view above = rest;
    const std::size_t previous = cut_last_line(above, layout.delimiter).size();
    const bool follows_blank = above.size() + previous < rest.size();
    if (!is_total(records[0], rest) && !is_remark(records[0], layout.names.size(), follows_blank, rows))
      break;
    layout.body = rest;
    layout.left_out.emplace_back(trim(line));
  }
  if (lines > 0) {
    layout.notes.push_back(fmt::format("{}: {} of notes or totals below the table {} left out.", source,
                                       counted(lines, "line"), lines == 1 ? "is" : "are"));
  }
}

}  // namespace

void fail_not_utf8(std::string_view place) {
  fail("{} is not UTF-8 text; give the file's encoding with {}, such as windows-1252 or UTF-16", place,
       "encoding"_option);
}

Layout find_layout(std::string_view text, const std::string& source) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  if (text.ends_with('\x1a')) text.remove_suffix(1);  // The end-of-file mark of DOS.
  const std::string_view first_line = trim(text.substr(0, end_of_line(text.substr(0, 4096), 0)));
  if (contains(first_line, '\0') || text.starts_with("\xff\xfe")) fail_not_utf8(source);
  Layout layout;
  if (text.starts_with("sep=") && end_of_line(text, 4) <= 7 && text.size() > 5) {  // Excel's hint.
    layout.delimiter = text[4];
    text.remove_prefix(end_of_line(text, 5));
  } else {
    layout.delimiter = choose_delimiter(text);
  }
  const std::vector<CsvRecord> records = first_records(text, layout.delimiter);
  if (records.empty() && text.find_first_not_of(" \t\r\n,;") == std::string_view::npos) {
    fail("{} is empty; export the table again", source);
  }
  if (records.empty()) {
    fail(
        "{} has no header: a quote is never closed, or a cell is longer than the limit of {} MiB; check its "
        "first lines",
        source, limits::cell_bytes >> 20);
  }
  const std::size_t at = find_header(records);
  const CsvRecord& header = records[at];
  const std::span<const CsvRecord> rows = std::span(records).subspan(at + 1);
  if (header.cells.size() > limits::columns) {
    fail("{} has more than {} columns, which is the limit; leave some out", source, limits::columns);
  }
  if (!std::ranges::all_of(header.cells, is_utf8)) fail_not_utf8(source);
  if (is_row_of_data(header, rows))
    fail("{} seems to have no header; add a first row that names the columns", source);
  if (omits_row_names(header, rows)) layout.names.emplace_back();
  for (const std::string& name : header.cells) layout.names.emplace_back(without_formula_guard(name));
  while (layout.names.size() > usual_width(rows).first && layout.names.back().empty())
    layout.names.pop_back();
  if (at > 0) layout.notes.push_back(fmt::format("{}: the text above the header is left out.", source));
  for (std::size_t i = 0, start = 0; i < at; start = records[i++].end) {
    layout.left_out.emplace_back(trim(text.substr(start, records[i].end - start)));
  }
  layout.body = text.substr(header.end);
  cut_footer(layout, rows, source);
  return layout;
}

}  // namespace synthwatch
