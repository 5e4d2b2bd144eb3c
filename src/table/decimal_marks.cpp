#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/sequences.hpp"
#include "table/column.hpp"
#include "table/frame.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// How many of a column's cells speak for each decimal mark.
struct MarkVotes {
  std::size_t point = 0;
  std::size_t comma = 0;
  /// Cells such as 1.234 and 1,234, which read either way.
  std::size_t open_point = 0;
  std::size_t open_comma = 0;
  std::size_t numbers = 0;
  std::size_t other_words = 0;
  std::size_t commas_flagged = 0;

  [[nodiscard]] bool is_numeric() const { return numbers > other_words; }
};

bool could_be_thousands(double value, std::uint8_t places) {
  return (places & ~comma_flag) == 3 && std::abs(value) >= 1 && std::abs(value) < 1000;
}

void vote_by_words(const Column& column, MarkVotes& votes) {
  const std::vector<std::size_t> counts = word_counts(column);
  for (std::size_t code = 0; code < counts.size(); ++code) {
    const std::string& word = column.words[code];
    if (word.size() > longest_marker && !could_be_number(word)) {
      votes.other_words += counts[code];
      continue;
    }
    const std::string folded = fold(word);
    const auto with_point = plain_spelling(folded, '.');
    const auto with_comma = plain_spelling(folded, ',');
    if (!with_point && !with_comma) {
      if (missing_marker(folded) == Marker::none) votes.other_words += counts[code];
      continue;
    }
    votes.numbers += counts[code];
    if (!with_comma) {
      votes.point += counts[code];
    } else if (!with_point) {
      votes.comma += counts[code];
    } else if (with_point != with_comma) {
      (contains(folded, ',') ? votes.open_comma : votes.open_point) += counts[code];
    }
  }
}

MarkVotes count_votes(const Column& column) {
  MarkVotes votes;
  vote_by_words(column, votes);
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    const std::uint8_t places = column.places[row];
    votes.numbers += static_cast<std::size_t>(!is_missing(column.numbers[row]));
    if (places == 0) continue;
    const bool is_open = could_be_thousands(column.numbers[row], places);
    if ((places & comma_flag) == 0) {
      ++(is_open ? votes.open_point : votes.point);
    } else {
      ++(is_open ? votes.open_comma : votes.comma);
      ++votes.commas_flagged;
    }
  }
  return votes;
}

/// The mark with more votes, or '\0'.
char leading_mark(std::size_t point, std::size_t comma) {
  return point == comma ? '\0' : point > comma ? '.' : ',';
}

/// The mark of a column that has cells such as 1.234 or 1,234, in a file where nothing else shows it.
char guess_mark(const Column& column, const MarkVotes& votes, char delimiter, const std::string& source) {
  if (delimiter == ',') return '.';
  const char written = votes.open_comma > 0 ? ',' : '.';
  bool has_small_integer = false;
  bool has_final_zero = false;
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    const double size = std::abs(column.numbers[row]);
    if (size >= 1000) return written;  // Thousands are not grouped here.
    has_small_integer = has_small_integer || (column.places[row] == 0 && size >= 1);
    has_final_zero = has_final_zero || (column.places[row] != 0 && std::llround(size * 1000) % 10 == 0);
  }
  // No program writes both 770 and 1.180 in a column of decimals.
  if (has_small_integer && has_final_zero) return written == ',' ? '.' : ',';
  if (written == ',' && delimiter != ';') {
    fail(
        "{}: in column {}, a comma before three digits may mark decimals or thousands; save the file with "
        "decimal points and no thousands separators",
        source, quoted_name(column.name));
  }
  return written;
}

void restore_commas(Column& column) {
  WordIndex words;
  const std::size_t known = column.words.size();
  column.codes.resize(column.numbers.size(), -1);
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    if ((column.places[row] & comma_flag) == 0) continue;
    std::string text = format_number(column.numbers[row], column.places[row] & ~comma_flag);
    std::ranges::replace(text, '.', ',');
    column.codes[row] = static_cast<std::int32_t>(known) + words.add(text);
    column.numbers[row] = missing;
    column.places[row] = 0;
  }
  column.words.insert(column.words.end(), words.words().begin(), words.words().end());
}

void settle_cells(Column& column, char mark) {
  for (std::size_t row = 0; row < column.numbers.size(); ++row) {
    std::uint8_t& places = column.places[row];
    const char written = (places & comma_flag) != 0 ? ',' : '.';
    places &= ~comma_flag;
    if (written != mark && could_be_thousands(column.numbers[row], places)) {
      column.numbers[row] = std::round(column.numbers[row] * 1000);
      places = 0;
    }
  }
}

void settle_words(Column& column, char mark) {
  std::vector<double> numbers(column.words.size(), missing);
  std::vector<std::uint8_t> places(column.words.size());
  for (std::size_t code = 0; code < numbers.size(); ++code) {
    auto plain = plain_spelling(fold(column.words[code]), mark);
    if (plain && !parse_plain(*plain, numbers[code], places[code])) column.words[code] = std::move(*plain);
  }
  if (std::ranges::all_of(numbers, is_missing)) return;
  for (std::size_t row = 0; row < column.codes.size(); ++row) {
    const std::int32_t code = column.codes[row];
    if (code < 0 || is_missing(numbers[code])) continue;
    column.numbers[row] = numbers[code];
    column.places[row] = places[code];
    column.codes[row] = -1;
  }
  drop_unused_words(column);
}

}  // namespace

void settle_numbers(Table& table, char delimiter) {
  std::vector<MarkVotes> votes(table.columns.size());
  parallel_for(votes.size(), [&](std::size_t i) { votes[i] = count_votes(table.columns[i]); });
  const auto columns_for = [&](char mark) {
    return std::ranges::count_if(votes, [&](const MarkVotes& column) {
      return column.is_numeric() && leading_mark(column.point, column.comma) == mark;
    });
  };
  const char file_mark = leading_mark(columns_for('.'), columns_for(','));

  parallel_for(votes.size(), [&](std::size_t i) {
    Column& column = table.columns[i];
    const MarkVotes& own = votes[i];
    if (!own.is_numeric()) {
      if (own.commas_flagged > 0) restore_commas(column);
      return;
    }
    char mark = leading_mark(own.point, own.comma);
    if (mark == '\0') mark = file_mark;
    if (mark == '\0') {
      mark = own.open_point + own.open_comma > 0 ? guess_mark(column, own, delimiter, table.source) : '.';
    }
    if (own.commas_flagged > 0 || mark == ',') settle_cells(column, mark);
    settle_words(column, mark);
  });
}

}  // namespace synthwatch
