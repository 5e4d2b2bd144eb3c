#include <algorithm>
#include <utility>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "io/chunk.hpp"
#include "io/csv_parser.hpp"
#include "io/delimited.hpp"

#include "table/frame.hpp"
#include "table/memory.hpp"

// The body is cut into chunks that are parsed side by side, each straight into its rows of the final columns.
namespace synthwatch {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 19;

/// How many i below `count` satisfy `holds`. Byte-wide sums let the compiler vectorise it.
template <class Predicate>
std::size_t count_bytes(std::size_t count, const Predicate& holds) {
  constexpr std::size_t block = 240;
  std::size_t total = 0;
  std::size_t at = 0;
  for (; at + block <= count; at += block) {
    std::uint8_t sum = 0;
    for (std::size_t i = 0; i < block; ++i) sum += holds(at + i);
    total += sum;
  }
  for (; at < count; ++at) total += holds(at);
  return total;
}

/// The lines that are not empty.
std::size_t count_lines(std::string_view text) {
  const char* const bytes = text.data();
  const auto ends = [&](std::size_t i) {
    return static_cast<int>(bytes[i] == '\n') | static_cast<int>(bytes[i] == '\r');
  };
  if (text.empty()) return 0;
  return count_bytes(text.size() - 1, [&](std::size_t i) { return ends(i + 1) & (ends(i) ^ 1); }) +
         (ends(text.size() - 1) ^ 1);
}

/// Cuts at line ends that an even number of quotes precede. That is a guess, which parsing confirms.
std::vector<Chunk> cut_chunks(std::string_view body, std::size_t size) {
  const auto count_quotes = [](std::string_view text) -> std::size_t {
    if (text.find('"') == std::string_view::npos) return 0;
    return count_bytes(text.size(), [bytes = text.data()](std::size_t i) { return bytes[i] == '"'; });
  };
  std::vector<Chunk> chunks;
  while (!body.empty()) {
    std::size_t end = end_of_line(body, size);
    std::size_t quotes = count_quotes(body.substr(0, end));
    while (quotes % 2 != 0 && end < std::min(body.size(), size + limits::cell_bytes)) {
      const std::size_t start = std::exchange(end, end_of_line(body, end));
      quotes += count_quotes(body.substr(start, end - start));
    }
    chunks.push_back({.text = body.substr(0, end)});
    body.remove_prefix(end);
  }
  return chunks;
}

std::vector<Column> parse_chunks(std::span<Chunk> chunks, const Layout& layout, const std::string& source) {
  const std::size_t width = layout.names.size();
  parallel_for(chunks.size(), [&](std::size_t i) {
    chunks[i].room = std::min(count_lines(chunks[i].text), chunks[i].text.size() / width + 1);
  });
  std::size_t room = 0;
  for (Chunk& chunk : chunks) chunk.first_row = std::exchange(room, room + chunk.room);
  if (room * width > limits::cells) {
    fail("{} has more than {} cells, which is the limit; use a sample of its rows", source, limits::cells);
  }
  std::vector<Column> columns(width);
  parallel_for(width, [&](std::size_t i) {
    columns[i].name = layout.names[i];
    reserve_large(columns[i].numbers, room);
    columns[i].numbers.assign(room, missing);
    columns[i].places.resize(room);
  });
  parallel_for(chunks.size(), [&](std::size_t i) {
    Chunk& chunk = chunks[i];
    chunk.strips = tabulate(width, [&](std::size_t column) {
      return Strip{columns[column].numbers.data() + chunk.first_row,
                   columns[column].places.data() + chunk.first_row};
    });
    parse_chunk(chunk, layout.delimiter);
  });
  return columns;
}

/// Closes the space between the chunks' rows, and gives their words one numbering.
void join_strips(Column& column, std::size_t index, std::span<Chunk> chunks, std::size_t rows) {
  std::size_t most_words = 0;
  for (const Chunk& chunk : chunks) most_words += chunk.strips[index].words.words().size();
  WordIndex words;
  words.reserve(most_words);
  std::size_t row = 0;
  bool has_bare_na = false;
  for (Chunk& chunk : chunks) {
    const Strip strip = std::move(chunk.strips[index]);
    if (row != chunk.first_row) {
      std::copy_n(strip.numbers, chunk.rows, column.numbers.data() + row);
      std::copy_n(strip.places, chunk.rows, column.places.data() + row);
    }
    if (!strip.codes.empty()) {
      const auto& own = strip.words.words();
      const auto codes = tabulate(own.size(), [&](std::size_t code) { return words.add(own[code]); });
      column.codes.resize(rows, -1);
      for (std::size_t i = 0; i < chunk.rows; ++i) {
        const std::int32_t code = strip.codes[i];
        column.codes[row + i] = code < 0 ? code : codes[code];
        has_bare_na = has_bare_na || code == bare_na;
      }
    }
    row += chunk.rows;
  }
  column.numbers.resize(rows);
  column.places.resize(rows);
  if (has_bare_na)
    std::ranges::replace(column.codes, bare_na, contains(words.words(), "NA") ? -1 : words.add("NA"));
  column.words = std::move(words).release();
}

}  // namespace

std::vector<Column> read_body(const Layout& layout, const std::string& source) {
  // Wide tables get larger chunks, as each chunk keeps a strip for every column.
  std::vector<Chunk> chunks = cut_chunks(layout.body, std::max(chunk_bytes, 2048 * layout.names.size()));
  std::vector<Column> columns = parse_chunks(chunks, layout, source);
  const auto is_faulty = [](const Chunk& chunk) { return !chunk.fault.empty(); };
  if (const auto first = std::ranges::find_if(chunks, is_faulty);
      chunks.end() - first > 1 && first->ends_in_quote) {
    columns.clear();
    chunks = cut_chunks(layout.body, layout.body.size());
    columns = parse_chunks(chunks, layout, source);
  }
  std::size_t rows = 0;
  for (const Chunk& chunk : chunks) {
    rows += chunk.rows;
    if (is_faulty(chunk)) fail("{}: row {} {}", source, rows + 1, chunk.fault);
  }
  parallel_for(columns.size(), [&](std::size_t i) { join_strips(columns[i], i, chunks, rows); });
  return columns;
}

}  // namespace synthwatch
