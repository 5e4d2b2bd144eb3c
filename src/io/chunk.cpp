#include "io/chunk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/wording.hpp"
#include "io/csv_parser.hpp"
#include "io/short_numbers.hpp"
#include "table/column.hpp"

namespace synthwatch {
namespace {

/// Ends the parsing of a chunk.
struct RowFault {
  std::string what;
};

constexpr std::string_view open_quote =
    "opens a quote that is not closed; close it, and double any quote in a cell";

[[noreturn]] void refuse_long_cell() {
  throw RowFault{
      fmt::format("has a cell longer than {} MiB, which is the limit; shorten it, or close its quote",
                  limits::cell_bytes >> 20)};
}

void store_cell(Chunk& chunk, Strip& strip, std::string_view text, bool is_quoted_na = false) {
  if (parse_plain(text, strip.numbers[chunk.rows], strip.places[chunk.rows])) return;
  if (strip.codes.empty()) strip.codes.assign(chunk.room, -1);
  strip.codes[chunk.rows] =
      text == "NA" && !is_quoted_na ? bare_na : strip.words.add(without_formula_guard(text));
}

/// Takes libcsv's cells.
class ChunkSink {
 public:
  ChunkSink(Chunk& chunk, char delimiter)
      : chunk_(chunk), width_(chunk.strips.size()), delimiter_(delimiter) {}

  void cell(std::string_view text) {
    const std::size_t column = cells_++;
    if (text.empty()) {
      quoted_blanks_ += static_cast<std::size_t>(text.data() != nullptr);
      return;
    }
    has_text_ = true;
    if (column >= width_ || chunk_.rows == chunk_.room) {
      overflows_ = true;
      return;
    }
    store_cell(chunk_, chunk_.strips[column], text, std::exchange(follows_quoted_na_, false));
    if (text.size() >= width_ && !suspect_row_ && end_of_line(text, 0) < text.size() &&
        std::ranges::count(text, delimiter_) + 1 >= static_cast<std::ptrdiff_t>(width_)) {
      suspect_row_ = chunk_.rows;
    }
  }

  void end_row() {
    // A lone "" is how a row of missing values is told from an empty line.
    if (has_text_ || (quoted_blanks_ == 1 && cells_ == width_)) {
      if (overflows_ || cells_ < width_ || chunk_.rows == chunk_.room) {
        throw RowFault{
            fmt::format("has {} where the header has {}; correct the row, and put quotes around text that "
                        "holds the separator",
                        counted(cells_, "cell"), width_)};
      }
      ++chunk_.rows;
    }
    cells_ = quoted_blanks_ = 0;
    has_text_ = false;
  }

  /// libcsv does not tell which cells were quoted, so the feeder says when it has just passed "NA".
  void note_quoted_na() { follows_quoted_na_ = true; }

  /// The first row with a cell that could be several rows, run together by a stray quote.
  [[nodiscard]] std::optional<std::size_t> suspect_row() const { return suspect_row_; }

 private:
  Chunk& chunk_;
  std::size_t width_;
  char delimiter_;
  std::size_t cells_ = 0;
  std::size_t quoted_blanks_ = 0;
  bool has_text_ = false;
  bool overflows_ = false;
  bool follows_quoted_na_ = false;
  std::optional<std::size_t> suspect_row_;
};

bool has_strict_quotes(std::string_view text, char delimiter) {
  struct {
    void cell(std::string_view /*text*/) {}
    void end_row() {}
  } discard;
  return CsvParser(discard, delimiter, true).feed(text);
}

/// Where the cell at `at` ends, or null if that is within eight bytes of `end` or the cell is long.
inline const char* end_of_cell(const char* at, const char* end, char delimiter) {
  for (const char* const last = at + std::min<std::ptrdiff_t>(end - at, 4096); last - at >= 16; at += 8) {
    const std::uint64_t word = load_eight(at);
    const std::uint64_t separators = word ^ static_cast<unsigned char>(delimiter) * each_byte;
    // A separator or a control character. Borrows can only set bits above the first true one.
    const std::uint64_t stops =
        ((separators - each_byte) & ~separators) | ((word - 0x0e * each_byte) & ~word);
    if (const std::uint64_t bits = stops & 0x80 * each_byte; bits != 0)
      return at + std::countr_zero(bits) / 8;
  }
  return nullptr;
}

/// The common case, several times faster than libcsv: a row with a cell for each column, and no separator,
/// line end or quote inside quotes. Returns the start of the next row, or null to leave this one to libcsv,
/// which then stores the same cells again.
const char* parse_simple_row(Chunk& chunk, const char* at, const char* end, char delimiter) {
  const std::size_t row = chunk.rows;

  std::size_t filled = 0;
  for (Strip& strip : chunk.strips) {
    const char* const stop = end_of_cell(at, end, delimiter);
    if (stop == nullptr) return nullptr;
    const bool is_last = &strip == &chunk.strips.back();
    if (is_last ? *stop != '\n' && *stop != '\r' : *stop != delimiter) return nullptr;
    const std::size_t size = stop - at;
    if (size - 1 < 8 && parse_short(at, size, strip.numbers[row], strip.places[row])) {
      ++filled;
    } else if (size > 0) {
      std::string_view text = trim({at, size});
      const bool is_quoted = text.starts_with('"');
      if (is_quoted && (text.size() < 3 || text.find('"', 1) != text.size() - 1)) return nullptr;
      if (is_quoted) text = text.substr(1, text.size() - 2);
      if (!text.empty()) store_cell(chunk, strip, text, is_quoted);
      filled += static_cast<std::size_t>(!text.empty());
    }
    at = stop + 1;
  }
  if (filled == 0) return nullptr;
  ++chunk.rows;
  return at[-1] == '\r' && *at == '\n' ? at + 1 : at;
}

void feed_line(std::string_view line, CsvParser<ChunkSink>& parser, ChunkSink& sink) {
  constexpr std::string_view quoted_na = "\"NA\"";
  while (!line.empty()) {
    const std::size_t found = line.find(quoted_na);
    const std::size_t size = found == std::string_view::npos ? line.size() : found + quoted_na.size();
    if (!parser.feed(line.substr(0, size))) refuse_long_cell();
    if (found != std::string_view::npos) sink.note_quoted_na();
    line.remove_prefix(size);
  }
}

}  // namespace

void parse_chunk(Chunk& chunk, char delimiter) {
  ChunkSink sink(chunk, delimiter);
  CsvParser parser(sink, delimiter);
  const char* at = chunk.text.data();
  const char* const end = at + chunk.text.size();
  try {
    while (at != end) {
      if (chunk.rows % 65536 == 0) check_cancelled();
      const bool may_be_simple = !parser.is_in_quote() && chunk.rows < chunk.room;
      if (const char* next = may_be_simple ? parse_simple_row(chunk, at, end, delimiter) : nullptr) {
        at = next;
        continue;
      }
      const std::string_view line(at, end_of_line({at, end}, 0));
      feed_line(line, parser, sink);
      at += line.size();
    }
    chunk.ends_in_quote = !parser.finish();
    if (chunk.ends_in_quote) chunk.fault = open_quote;
  } catch (const RowFault& fault) {
    chunk.fault = fault.what;
  }
  if (const auto row = sink.suspect_row(); row && !has_strict_quotes(chunk.text, delimiter)) {
    chunk.rows = *row;
    chunk.fault = open_quote;
  }
}

}  // namespace synthwatch
