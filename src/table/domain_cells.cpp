#include <cmath>
#include <unordered_map>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "options/option.hpp"
#include "table/domain.hpp"
#include "table/matching.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// Finds a level by its exact text or else, as headers and labels are matched elsewhere, by its meaning.
class LevelFinder {
 public:
  explicit LevelFinder(const std::vector<std::string>& levels) {
    for (std::size_t i = 0; i < levels.size(); ++i) {
      exact_.emplace(levels[i], i);
      loose_.emplace(meaning_of(levels[i]), i);
    }
  }

  [[nodiscard]] std::int64_t find(const std::string& text) const {
    if (const auto found = exact_.find(text); found != exact_.end()) return found->second;
    const auto found = loose_.find(meaning_of(text));
    return found == loose_.end() ? -1 : found->second;
  }

 private:
  static std::string meaning_of(std::string_view text) {
    const Word word = read_word(text, 1);
    if (is_one_of(word.folded, {"true", "false"})) return word.folded == "true" ? "1" : "0";
    const bool is_number = !is_missing(word.number) && word.folded.size() <= exact_digits;
    return is_number ? format_number(word.number + 0.0) : label_key(word.folded);
  }

  std::unordered_map<std::string, std::int64_t> exact_;
  std::unordered_map<std::string, std::int64_t> loose_;
};

double seconds_of_word(const Word& word, const Column& column, const ColumnDomain& domain) {
  if (!word.date || word.date->has_date == (domain.notation == Notation::time)) return missing;
  if (word.date->is_order_open && domain.date_order == DateOrder::unknown) {
    fail("column {} has dates like 01/02/2024; say whether the day or the month comes first in {}",
         quoted_name(column.name), "date_order"_option);
  }
  DateReading reading{domain.date_order == DateOrder::unknown ? DateOrder::day_first : domain.date_order};
  if (!word.date->has_century)
    reading.latest_year = std::stoi(format_date_time(domain.high, domain.notation));
  return date_seconds(*word.date, reading);
}

}  // namespace

std::vector<std::int64_t> read_as_levels(const Column& column, const ColumnDomain& domain) {
  const LevelFinder levels(domain.levels);
  // The schema may list a statistics package's labels in place of its values.
  const auto find = [&](const std::string& text, const auto& value, const auto& labels) {
    std::int64_t level = levels.find(text);
    for (const auto& [labelled, label] : labels) {
      if (level < 0 && labelled == value) level = levels.find(label);
    }
    return level;
  };
  const auto of_words = tabulate(column.words.size(), [&](std::size_t i) {
    return find(column.words[i], column.words[i], column.word_labels);
  });
  std::unordered_map<double, std::int64_t> of_numbers;
  return tabulate(column.numbers.size(), [&](std::size_t row) -> std::int64_t {
    if (column.code(row) >= 0) return of_words[column.code(row)];
    const double number = column.numbers[row] + 0.0;
    if (is_missing(number)) return -1;
    const auto [entry, is_new] = of_numbers.try_emplace(number);
    if (is_new) {
      const bool is_plain = column.notation == Notation::plain;
      entry->second =
          find(is_plain ? format_number(number) : cell_text(column, row), number, column.value_labels);
    }
    return entry->second;
  });
}

std::vector<double> read_as_numbers(const Column& column, const ColumnDomain& domain) {
  const bool is_dated = domain.notation != Notation::plain;
  const auto of_words = tabulate(column.words.size(), [&](std::size_t i) {
    const Word word = read_word(column.words[i], 1);
    return is_dated ? seconds_of_word(word, column, domain) : word.number;
  });
  // A plain number is no date, since its epoch could only be guessed from the other cells.
  const auto of_number = [&](double number) {
    if (is_dated == (column.notation == Notation::plain)) return missing;
    return column.notation == Notation::date ? number * seconds_a_day : number;
  };
  return tabulate(column.numbers.size(), [&](std::size_t row) {
    double value = column.code(row) >= 0 ? of_words[column.code(row)] : of_number(column.numbers[row]);
    if (domain.notation == Notation::date) value = std::floor(value / seconds_a_day);
    return is_missing(value) ? missing : std::clamp(value, domain.low, domain.high);
  });
}

}  // namespace synthwatch
