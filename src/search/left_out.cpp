#include "search/left_out.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

#include "base/parallel.hpp"
#include "search/columns.hpp"
#include "table/column.hpp"
#include "table/matching.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// A line has most of a row with this share of its cells. It fits none with fewer than `fewest_cells`.
constexpr double most_cells = 0.8;
constexpr std::size_t fewest_cells = 3;
/// A line that more real rows fit is nobody's in particular.
constexpr std::size_t most_fitting_rows = 2;
/// Each is compared with every real row. More than this many stop a pass anyway, if they are rows of data.
constexpr std::size_t most_compared_lines = 256;
/// A total, a mean and a spread. Lines with only a few numbers are labels, unless there are very many.
constexpr std::size_t most_summary_lines = 3;
constexpr std::size_t most_short_lines = 50;
/// One row of totals may lack its label.
constexpr std::size_t most_unlabelled_lines = 1;
/// A cell or a header's part has up to this many tokens, as a date with a time does.
constexpr std::size_t most_cell_tokens = 8;
/// The fewest rows that must share a label before a report may print it.
constexpr std::size_t fewest_to_name = 40;
/// A shorter part of a header is an ordinary word or a year more often than somebody's value.
constexpr std::size_t fewest_hidden_letters = 5;

/// For each run of tokens, the numbers of the texts that hold it.
class TokenRuns {
 public:
  void add(std::string_view written, std::size_t number) {
    const Spelling text(written);
    const std::vector<Token>& tokens = text.tokens();
    for (std::size_t first = 0; first < tokens.size(); ++first) {
      for (std::size_t last = first; last < std::min(tokens.size(), first + most_cell_tokens); ++last) {
        std::size_t end = tokens[last].end;
        file(text, tokens[first].begin, end, number);
        const bool is_fraction = last == first + 1 && tokens[first].is_number && tokens[last].is_number;
        while (is_fraction && end > tokens[last].begin && text.letters()[end - 1] == '0')
          file(text, tokens[first].begin, --end, number);
      }
    }
  }

  [[nodiscard]] std::span<const std::size_t> holding(const Spelling& cell) const {
    return holding(cell, {0, cell.letters().size()});
  }

  [[nodiscard]] std::span<const std::size_t> holding(const Spelling& cell, const Token& part) const {
    const auto found = texts_.find(hash_of(cell, part.begin, part.end));
    return found == texts_.end() ? std::span<const std::size_t>() : found->second;
  }

 private:
  static std::uint64_t hash_of(const Spelling& text, std::size_t begin, std::size_t end) {
    return text.hash(text.after_zeros(begin, end), end);
  }

  void file(const Spelling& text, std::size_t begin, std::size_t end, std::size_t number) {
    Indices& texts = texts_[hash_of(text, begin, end)];
    if (texts.empty() || texts.back() != number) texts.push_back(number);
  }

  std::unordered_map<std::uint64_t, Indices> texts_;
};

/// The numbers in a line. A date, a time, a range or a decimal fraction is one.
std::size_t count_numbers(const Spelling& line) {
  const std::vector<Token>& tokens = line.tokens();
  const auto starts_number = [&](std::size_t i) {
    if (i == 0 || !tokens[i].is_number) return tokens[i].is_number;
    const bool is_joined = std::string_view(".:/-").find(tokens[i].separator) != std::string_view::npos;
    return tokens[i].gap > (tokens[i - 1].is_number && is_joined ? 1 : 0);
  };
  return indices_where(tokens.size(), starts_number).size();
}

/// How much of a row a line has.
enum class Likeness : std::uint8_t { half, most, all };

struct Fit {
  std::size_t line;
  std::size_t row;
  Likeness likeness;
};

/// The rows that fit each line: of those in one block, no more than it takes to see that they are many. A
/// line that has all of a row may still lack `dropped` cells.
std::vector<Fit> fits_of(const Table* real, const TokenRuns& runs, std::size_t lines, std::size_t dropped) {
  if (real == nullptr) return {};
  constexpr std::size_t block = 4096;
  std::vector<std::vector<Fit>> blocks(real->rows() / block + 1);
  parallel_blocks(real->rows(), block, [&](std::size_t begin, std::size_t end) {
    std::string buffer;
    Spelling cell;
    std::vector<std::array<std::size_t, 3>> fitting(lines);
    for (std::size_t row = begin; row < end; ++row) {
      std::array<std::uint32_t, most_compared_lines> met{};
      std::size_t cells = 0;
      for (const Column& column : real->columns) {
        cell.read(searched_text(column, row, buffer));
        if (cell.tokens().empty() || cell.tokens().size() > most_cell_tokens) continue;
        ++cells;
        for (const std::size_t line : runs.holding(cell)) ++met[line];
      }
      for (std::size_t line = 0; line < lines; ++line) {
        if (met[line] < fewest_cells || 2 * std::size_t{met[line]} < cells) continue;
        const Likeness likeness = met[line] + dropped >= cells                           ? Likeness::all
                                  : met[line] >= most_cells * static_cast<double>(cells) ? Likeness::most
                                                                                         : Likeness::half;
        if (fitting[line][static_cast<std::size_t>(likeness)]++ <= most_fitting_rows)
          blocks[begin / block].push_back({line, row, likeness});
      }
    }
  });
  std::vector<Fit> fits;
  for (const std::vector<Fit>& some : blocks) fits.insert(fits.end(), some.begin(), some.end());
  return fits;
}

struct LeftOutLine {
  std::string_view text;
  std::size_t tokens = 0;
  std::size_t numbers = 0;
  std::size_t words = 0;
  /// How many real rows fit it, by likeness.
  std::array<std::size_t, 3> fitting{};

  [[nodiscard]] std::size_t fitting_rows(Likeness least) const {
    return std::reduce(fitting.begin() + static_cast<int>(least), fitting.end());
  }
  [[nodiscard]] bool is_personal(Likeness least) const {
    return fitting_rows(least) > 0 && fitting_rows(least) <= most_fitting_rows;
  }
};

/// The longest first.
std::vector<LeftOutLine> measured_lines(const Table& release) {
  std::vector<LeftOutLine> lines;
  Spelling spelling;
  for (const std::string_view text : left_out_lines(release)) {
    spelling.read(text);
    const std::vector<Token>& tokens = spelling.tokens();
    const auto words = static_cast<std::size_t>(std::ranges::count(tokens, false, &Token::is_number));
    if (tokens.size() > 1) lines.push_back({text, tokens.size(), count_numbers(spelling), words});
  }
  std::ranges::stable_sort(lines, std::greater(), &LeftOutLine::tokens);
  return lines;
}

/// The lines that read like rows of data, unless so few could be a table's totals or labels.
std::size_t count_data_lines(std::span<const LeftOutLine> lines, std::size_t width) {
  const auto beyond = [&](std::size_t harmless, const auto& holds) {
    const std::size_t count = std::ranges::count_if(lines, holds);
    return count > harmless ? count : 0;
  };
  const auto is_numeric = [](const LeftOutLine& line, std::size_t numbers) {
    return line.numbers >= std::max(numbers, line.words);
  };
  return std::max(
      {beyond(0,
              [](const LeftOutLine& line) {
                return line.is_personal(Likeness::most) || line.is_personal(Likeness::all);
              }),
       beyond(most_unlabelled_lines,
              [](const LeftOutLine& line) { return line.numbers >= fewest_cells && line.words == 0; }),
       beyond(most_summary_lines,
              [&](const LeftOutLine& line) {
                return line.fitting_rows(Likeness::half) > 0 ||
                       is_numeric(line, std::max(fewest_cells, width / 2));
              }),
       beyond(most_short_lines, [&](const LeftOutLine& line) { return is_numeric(line, 2); })});
}

/// Calls `visit` with each word that few rows hold, and each number.
template <class Visitor>
void for_rare_cells(const Column& column, const Visitor& visit) {
  const std::vector<std::size_t> counts = word_counts(column);
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] < fewest_to_name) visit(column.words[code]);
  }
  std::string buffer;
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    if (!is_missing(column.numbers[row])) visit(searched_text(column, row, buffer));
  }
}

/// The headers that hold a word which few of the column's rows have, such as a surname. A short word, or a
/// capitalised one from a note, counts only beside the column's name, where one-hot encoding puts it.
Indices headers_with_rare_words(const Column& column, const TokenRuns& headers) {
  struct Held {
    std::size_t rows = 0;
    Indices headers;
  };
  std::unordered_map<std::string, Held> words;
  const auto naming = headers.holding(Spelling(column.name));
  const std::vector<std::size_t> counts = word_counts(column);
  Spelling cell;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    cell.read(column.words[code]);
    const bool is_name = cell.tokens().size() <= most_bag_tokens;
    for (const Token& token : cell.tokens()) {
      if (token.is_number || token.size() < 2 || !(is_name || token.is_capitalised)) continue;
      const auto holding = headers.holding(cell, token);
      if (holding.empty()) continue;
      Held& held = words[std::string(cell.text_of(token))];
      held.rows += counts[code];
      for (const std::size_t header : holding) {
        const bool tells = contains(naming, header) || (is_name && token.size() >= fewest_hidden_letters);
        if (tells && !contains(held.headers, header)) held.headers.push_back(header);
      }
    }
  }
  Indices found;
  for (const auto& [word, held] : words) {
    if (held.rows < fewest_to_name) found.insert(found.end(), held.headers.begin(), held.headers.end());
  }
  return found;
}

}  // namespace

LeftOutRows find_left_out_rows(const SearchedTable& table) {
  if (table.release == nullptr || table.train.table == nullptr) return {};
  std::vector<LeftOutLine> lines = measured_lines(*table.release);
  const std::size_t real_width = table.train.table->columns.size();
  const std::size_t width = std::min(real_width, table.release->columns.size());
  LeftOutRows found;
  // A title is too short to be half of a row, and then the real tables need not be read.
  if (!lines.empty() && 2 * lines[0].tokens >= width) {
    const std::size_t compared = std::min(lines.size(), most_compared_lines);
    TokenRuns runs;
    for (std::size_t line = 0; line < compared; ++line) runs.add(lines[line].text, line);
    const std::array fits{fits_of(table.train.table, runs, compared, real_width - width),
                          fits_of(table.holdout.table, runs, compared, real_width - width)};
    for (const std::vector<Fit>& side : fits) {
      for (const Fit& fit : side) ++lines[fit.line].fitting[static_cast<std::size_t>(fit.likeness)];
    }
    for (std::size_t side = 0; side < fits.size(); ++side) {
      Indices& rows = side == 0 ? found.train_rows : found.holdout_rows;
      for (const Fit& fit : fits[side]) {
        if (fit.likeness == Likeness::all && lines[fit.line].is_personal(Likeness::all) &&
            !contains(rows, fit.row))
          rows.push_back(fit.row);
      }
    }
    const auto lines_fitting = [&](std::size_t rows) {
      return std::ranges::count_if(
          lines, [&](const LeftOutLine& line) { return line.fitting_rows(Likeness::all) >= rows; });
    };
    found.are_distinctive = 4 * lines_fitting(most_fitting_rows + 1) < lines_fitting(1);
  }
  found.data_lines = count_data_lines(lines, width);
  return found;
}

void hide_real_values_in_header(Table& release, std::span<const Table* const> real,
                                std::span<const std::string> named) {
  const auto headers = [](const Table& table) {
    return tabulate(table.columns.size(), [&](std::size_t i) { return table.columns[i].name; });
  };
  const std::vector<std::string> names = headers(release);
  const auto in_options = match_names(named, names);
  Indices unknown = indices_where(names.size(), [&](std::size_t i) { return !in_options[i]; });
  for (const Table* table : real) {
    const auto in_table = match_names(headers(*table), names);
    std::erase_if(unknown, [&](std::size_t i) { return in_table[i].has_value(); });
  }
  if (unknown.empty()) return;
  TokenRuns runs;
  for (const std::size_t column : unknown) runs.add(names[column], column);

  std::vector<bool> holds_value(names.size());
  for (const Table* table : real) {
    std::vector<Indices> found(table->columns.size());
    parallel_for(found.size(), [&](std::size_t i) {
      found[i] = headers_with_rare_words(table->columns[i], runs);
      Spelling cell;
      for_rare_cells(table->columns[i], [&](std::string_view text) {
        cell.read(text);
        const std::size_t size = cell.letters().size();
        if (size - cell.after_zeros(0, size) < fewest_hidden_letters) return;
        for (const std::size_t column : runs.holding(cell)) {
          if (!contains(found[i], column)) found[i].push_back(column);
        }
      });
    });
    for (const Indices& columns : found) {
      for (const std::size_t column : columns) holds_value[column] = true;
    }
  }
  for (const std::size_t column : unknown) {
    if (!holds_value[column]) continue;
    release.left_out.push_back(names[column]);
    release.columns[column].name = fmt::format("(column {})", column + 1);
  }
  if (const std::size_t hidden = std::count(holds_value.begin(), holds_value.end(), true)) {
    release.notes.push_back(
        fmt::format("{}: {} a value from a real row. Such columns are named by their place.", release.source,
                    hidden == 1 ? "a header holds" : fmt::format("{} headers hold", hidden)));
  }
}

}  // namespace synthwatch
