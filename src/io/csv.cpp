#include "io/csv.hpp"

#include <csv.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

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

}  // namespace synthwatch
