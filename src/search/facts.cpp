#include "search/facts.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <string>

#include "base/random.hpp"
#include "base/sequences.hpp"
#include "search/columns.hpp"
#include "table/column.hpp"
#include "table/dates.hpp"
#include "table/frame.hpp"

namespace synthwatch {
namespace {

/// As in "married, spouse absent". A longer label is not recognised in a text.
constexpr std::size_t most_label_tokens = 4;

/// Its parts count in any order and the year has no century, so no notation has to be guessed.
Fact date_fact(std::array<int, 3> parts) {
  for (int& part : parts) part %= 100;
  std::ranges::sort(parts);
  return mix_hash(1, (parts[0] * 100 + parts[1]) * 100 + parts[2]) | 1;
}

/// Without its sign. 20240131 is a date.
Fact number_fact(double number) {
  number = std::abs(number);
  if (number == std::floor(number) && is_year(std::floor(number / 10'000))) {
    const auto digits = static_cast<int>(number);
    if (digits / 100 % 100 <= 12 && digits % 100 <= 31)
      return date_fact({digits / 10'000, digits / 100, digits});
  }
  return mix_hash(2, std::bit_cast<std::uint64_t>(number)) | 1;
}

Fact label_fact(const Spelling& text, std::size_t first, std::size_t last) {
  return mix_hash(3, text.hash(text.tokens()[first].begin, text.tokens()[last].end)) << 1;
}

double value_of_digits(std::string_view digits) {
  double number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

/// From 1 to 12, or 0 if the word does not begin a month's English name.
int month_named(std::string_view word) {
  constexpr std::array<std::string_view, 12> months{"january",   "february", "march",    "april",
                                                    "may",       "june",     "july",     "august",
                                                    "september", "october",  "november", "december"};
  for (std::size_t i = 0; i < months.size() && word.size() >= 3; ++i) {
    if (months[i].starts_with(word)) return static_cast<int>(i) + 1;
  }
  return 0;
}

/// Whether token `at` is digits that follow other digits after just this character.
bool follows_digits(const std::vector<Token>& tokens, std::size_t at, char separator) {
  return at > 0 && at < tokens.size() && tokens[at].is_number && tokens[at - 1].is_number &&
         tokens[at].gap == 1 && tokens[at].separator == separator;
}

/// The date that starts at a token, and the token after it.
std::pair<Fact, std::size_t> date_at(const Spelling& text, std::size_t first) {
  const std::vector<Token>& tokens = text.tokens();
  std::array<int, 3> parts{};
  std::size_t at = first;
  bool names_month = false;
  for (int& part : parts) {
    if (at == tokens.size()) return {};
    const Token& token = tokens[at++];
    if (token.is_number && token.size() != 4 && token.size() > 2) return {};
    part = token.is_number ? static_cast<int>(value_of_digits(text.text_of(token)))
                           : month_named(text.text_of(token));
    if ((!token.is_number && part == 0) || (part >= 100 && !is_year(part))) return {};
    names_month = names_month || !token.is_number;
    if (at < tokens.size() && is_one_of(text.text_of(tokens[at]), {"st", "nd", "rd", "th"})) ++at;
  }
  const auto joins = [&](char separator) {
    return follows_digits(tokens, first + 1, separator) && follows_digits(tokens, first + 2, separator);
  };
  if (!names_month && !joins('-') && !joins('/') && !joins('.')) return {};
  return {date_fact(parts), at};
}

/// The number that starts at a token. `grouping` may part its thousands.
Fact number_at(const Spelling& text, std::size_t at, char decimal_mark, char grouping = '\0') {
  const std::vector<Token>& tokens = text.tokens();
  constexpr std::size_t most_whole_digits = 15;
  std::string digits(text.text_of(tokens[at++]));
  while (follows_digits(tokens, at, grouping) && tokens[at].size() == 3 && digits.size() < most_whole_digits)
    digits += text.text_of(tokens[at++]);
  if (follows_digits(tokens, at, decimal_mark)) digits.append(".").append(text.text_of(tokens[at]));
  return number_fact(value_of_digits(digits));
}

Fact fact_of_cell(const Spelling& cell) {
  const std::vector<Token>& tokens = cell.tokens();
  if (tokens.empty()) return no_fact;
  if (const Fact date = date_at(cell, 0).first) return date;
  const bool is_number = tokens.size() == (follows_digits(tokens, 1, '.') ? 2 : 1) && tokens[0].is_number;
  return is_number ? number_at(cell, 0, '.') : label_fact(cell, 0, tokens.size() - 1);
}

}  // namespace

void add_facts(const Spelling& text, std::vector<Fact>& facts) {
  const std::vector<Token>& tokens = text.tokens();
  std::size_t after_date = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    for (std::size_t last = at; last < std::min(tokens.size(), at + most_label_tokens); ++last)
      facts.push_back(label_fact(text, at, last));
    if (const auto [date, end] = date_at(text, at); date != no_fact) {
      facts.push_back(date);
      after_date = end;
    }
    if (at < after_date || !tokens[at].is_number || follows_digits(tokens, at, '.')) continue;
    facts.push_back(number_at(text, at, '.'));
    if (follows_digits(tokens, at + 1, ',') || follows_digits(tokens, at + 2, ',')) {
      facts.push_back(number_at(text, at, '.', ','));
      facts.push_back(number_at(text, at, ',', '.'));
    }
  }
}

std::vector<Fact> facts_of(const Column& column) {
  std::vector<Fact> of_words(column.words.size(), no_fact);
  std::string buffer;
  Spelling cell;
  const auto read = [&](std::size_t row) {
    cell.read(searched_text(column, row, buffer));
    return fact_of_cell(cell);
  };
  return tabulate(column.numbers.size(), [&](std::size_t row) -> Fact {
    if (const std::int32_t code = column.code(row); code >= 0) {
      if (of_words[code] == no_fact) of_words[code] = read(row);
      return of_words[code];
    }
    if (is_missing(column.numbers[row])) return no_fact;
    return column.notation == Notation::plain ? number_fact(column.numbers[row]) : read(row);
  });
}

}  // namespace synthwatch
