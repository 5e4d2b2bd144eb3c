#include "table/typing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <map>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "table/memory.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t most_codes = 10;

/// The filled cells of the deciding tables, by what they could be.
struct Census {
  std::size_t numbers = 0;
  std::size_t moments = 0;
  std::size_t long_integers = 0;
  std::size_t others = 0;
  /// In the table that has most.
  std::size_t distinct_others = 0;

  [[nodiscard]] std::size_t filled() const { return numbers + moments + others; }
};

Census take_census(std::span<const Part> parts) {
  Census census;
  for (const Part& part : parts) {
    (part.column->notation == Notation::plain ? census.numbers : census.moments) += part.numbers;
    std::size_t distinct = 0;
    for (const Word& word : part.words) {
      if (word.marker != Marker::none) continue;
      (word.moment ? census.moments : is_missing(word.number) ? census.others : census.numbers) += word.count;
      if (word.folded.size() > exact_digits && is_all_digits(word.folded)) census.long_integers += word.count;
      distinct += static_cast<std::size_t>(is_missing(word.number));
    }
    census.distinct_others = std::max(census.distinct_others, distinct);
  }
  return census;
}

/// Whether dates or times are nearly all that the part holds.
bool holds_moments(const Part& part) {
  const Census census = take_census({&part, 1});
  return census.moments > 0 &&
         census.filled() - census.moments <= std::max<std::size_t>(1, census.moments / 9);
}

/// Gives a word that is the value label of a number, in any table, that number.
void apply_value_labels(Namesakes& column) {
  std::map<std::string, double> numbers;
  for (const Part& part : column.parts) {
    for (const auto& [number, label] : part.column->value_labels)
      numbers.emplace(label_key(fold(label)), number);
  }
  if (numbers.empty()) return;
  for (Part& part : column.parts) {
    for (Word& word : part.words) {
      const auto found = numbers.find(label_key(word.folded));
      if (found == numbers.end() || !is_missing(word.number)) continue;
      word = {.count = word.count, .folded = format_number(found->second), .number = found->second};
    }
  }
}

void read_numbers(Namesakes& column) {
  for (Part& part : column.parts) {
    part.fill_values(tabulate(part.words.size(), [&](std::size_t i) { return part.words[i].number; }));
  }
}

/// Counts no further than `most_codes + 1`.
std::size_t count_codes(std::span<const Part> parts) {
  std::vector<double> codes;
  std::array<double, 256> recent;  // Spares the search, whose branches cannot be predicted.
  recent.fill(missing);
  for (const Part& part : parts) {
    for (const double value : part.values) {
      double& slot = recent[std::bit_cast<std::uint64_t>(value) * 0x9e3779b97f4a7c15 >> 56];
      if (slot == value || is_missing(value)) continue;
      slot = value;
      if (!contains(codes, value)) codes.push_back(value);
      if (codes.size() > most_codes) return codes.size();
    }
  }
  return codes.size();
}

/// Whether the cells that are not numbers are slips or remarks among measurements, and not levels.
bool are_words_stray(const Namesakes& column, const Census& census, bool has_few_numbers) {
  const std::size_t words = census.filled() - census.numbers;
  if (has_few_numbers) return words <= std::max<std::size_t>(1, census.numbers / 200);
  return words <= census.numbers / 9 || census.distinct_others <= 3 ||
         decimals_needed(column.parts.front().values) != 0;
}

/// Notes the words that became missing values. Throws if they are most of a table's column.
void account_for_unread_words(Namesakes& column, std::string_view expected) {
  for (const Part& part : column.parts) {
    const Indices rows = indices_where(part.column->codes.size(), [&](std::size_t row) {
      const std::int32_t code = part.column->codes[row];
      return code >= 0 && is_missing(part.values[row]) && part.words[code].marker == Marker::none;
    });
    if (rows.empty()) continue;
    if (rows.size() > 1 && 2 * rows.size() > part.filled()) {
      fail(
          "{} should hold {}, but most of its cells do not (the first is in row {}); write it alike in every "
          "file, or name it in --categorical or --ignore",
          part.place(), expected, rows.front() + 1);
    }
    column.notes.push_back(
        fmt::format("{} holds {}, but {} (the first in row {}) could not be read as such and {} as missing. "
                    "Correct the file, or name the column in --categorical.",
                    part.place(), expected, counted(rows.size(), "cell"), rows.front() + 1,
                    rows.size() == 1 ? "counts" : "count"));
  }
}

/// An infinity lies as far beyond the real tables' finite values as those are wide.
void replace_infinities(Namesakes& column) {
  const auto has_infinity = [](const Part& part) {
    return count_values(part.values, [](double value) { return std::abs(value) > DBL_MAX; }) > 0;
  };
  if (std::ranges::none_of(column.parts, has_infinity)) return;
  double low = missing;
  double high = missing;
  for (const Part& part : column.deciding()) {
    for (const double value : part.values) {
      if (std::isinf(value)) continue;
      low = std::fmin(low, value);
      high = std::fmax(high, value);
    }
  }
  if (is_missing(low)) low = high = 0;
  const double width = high > low ? std::ceil(high - low) : 1 + std::abs(high);
  for (Part& part : column.parts) {
    for (double& value : part.values) {
      if (!std::isinf(value)) continue;
      value = value > 0 ? column.field.plus_infinity.emplace(std::min(std::ceil(high + width), DBL_MAX))
                        : column.field.minus_infinity.emplace(std::max(std::floor(low - width), -DBL_MAX));
    }
  }
  column.notes.push_back(
      fmt::format("Column {} holds infinities, which count as numbers beyond all the others.",
                  quoted_name(column.field.name)));
}

/// The width of codes such as 007, if the part pads them all alike.
std::size_t padded_width(const Part& part) {
  std::size_t width = 0;
  for (const Word& word : part.words) {
    if (!word.folded.starts_with('0') || !is_all_digits(word.folded)) continue;
    if (width != 0 && width != word.folded.size()) return 0;
    width = word.folded.size();
  }
  if (width < 2 || width > exact_digits) return 0;
  const auto is_unpadded = [&](double number) { return number < powers_of_ten[width - 1]; };
  return std::ranges::any_of(part.column->numbers, is_unpadded) ? 0 : width;
}

/// The commonest way in which the part writes the missing values among its values.
std::string commonest_missing_text(const Part& part) {
  if (part.filled() + part.blanks == part.values.size()) return part.column->missing_text;
  std::vector<std::size_t> counts(part.words.size());
  for (std::size_t row = 0; row < part.column->codes.size(); ++row) {
    const std::int32_t code = part.column->codes[row];
    if (code >= 0 && is_missing(part.values[row]) && part.words[code].marker != Marker::none) ++counts[code];
  }
  const auto most = std::ranges::max_element(counts);
  if (most == counts.end() || *most <= part.blanks) return part.column->missing_text;
  return part.column->words[most - counts.begin()];
}

void finish_numbers(Namesakes& column, std::string_view expected) {
  account_for_unread_words(column, expected);
  replace_infinities(column);
  column.field.decimals = decimals_needed(column.parts.front().values);
  column.field.padded_width = padded_width(column.parts.front());
}

void set_kind(Field& field, FieldKind kind, std::string reason) {
  field.kind = kind;
  field.reason = std::move(reason);
}

void type_as_moments(Namesakes& column, const Declaration& declared, std::span<const DateOrder> file_orders) {
  read_moments(column, declared, file_orders);
  const std::string_view what = column.field.notation == Notation::time ? "times" : "dates";
  finish_numbers(column, what);
  set_kind(column.field, FieldKind::number, fmt::format("{}, which the attacks see as numbers", what));
}

void type_as_numbers(Namesakes& column, std::size_t codes) {
  finish_numbers(column, "numbers");
  const bool is_whole = column.field.decimals == 0;
  if (codes > most_codes) {
    set_kind(column.field, FieldKind::number, is_whole ? "whole numbers" : "numbers with decimals");
  } else {
    set_kind(column.field, FieldKind::code,
             codes > 1    ? fmt::format("{} distinct numbers", codes)
             : codes == 1 ? "one number throughout"
                          : "empty");
  }
}

void type_as_labels(Namesakes& column) {
  read_levels(column);
  const std::size_t levels = column.field.levels.size();
  set_kind(column.field, FieldKind::category, levels == 1 ? "one label" : fmt::format("{} labels", levels));
}

void infer_type(Namesakes& column, const Declaration& declared, std::span<const DateOrder> file_orders) {
  // Numbers here and dates there are dates that one program has counted from its own epoch.
  const Census census = take_census(column.deciding());
  const bool has_moments = std::ranges::any_of(column.parts, holds_moments);
  if (has_moments && census.others <= std::max<std::size_t>(1, census.filled() / 10)) {
    return type_as_moments(column, declared, file_orders);
  }
  const bool is_empty =
      take_census(column.parts).filled() == 0 &&
      std::ranges::all_of(column.parts, [](const Part& part) { return part.words.size() < 2; });
  if (is_empty || (census.numbers > 2 * census.long_integers && 2 * census.numbers > census.filled())) {
    read_numbers(column);
    const std::size_t codes = count_codes(column.deciding());
    if (are_words_stray(column, census, codes <= most_codes)) {
      std::string reason = codes > 2 ? why_numbers_identify(column) : "";
      const bool has_words = take_census(column.parts).others > 0;
      if (!reason.empty() && has_words) {
        read_levels(column);
      } else {
        type_as_numbers(column, codes);
      }
      if (!reason.empty()) set_kind(column.field, FieldKind::identifier, std::move(reason));
      return;
    }
  }
  type_as_labels(column);
  recognise_unique_labels(column);
  if (column.field.kind == FieldKind::category && 2 * census.numbers > census.filled()) {
    column.notes.push_back(
        fmt::format("Column {} mixes numbers with {} cells of text, and is read as labels. --numeric reads "
                    "it as numbers.",
                    quoted_name(column.field.name), census.filled() - census.numbers));
  }
}

void apply_type(Namesakes& column, const Declaration& declared, std::span<const DateOrder> file_orders) {
  const bool is_quantity = declared.type == DeclaredType::number || declared.type == DeclaredType::moment;
  if (is_quantity && std::ranges::any_of(column.parts, holds_moments)) {
    type_as_moments(column, declared, file_orders);
  } else if (is_quantity || declared.type == DeclaredType::code) {
    read_numbers(column);
    finish_numbers(column, "numbers");
    column.field.kind = is_quantity ? FieldKind::number : FieldKind::code;
  } else if (declared.type == DeclaredType::category) {
    type_as_labels(column);
  } else {
    const Census census = take_census(column.parts);
    const bool is_numbered = declared.type == DeclaredType::identifier && census.numbers == census.filled() &&
                             census.long_integers == 0;
    if (is_numbered) {
      read_numbers(column);
      finish_numbers(column, "numbers");
    } else {
      read_levels(column);
    }
    column.field.kind = declared.type == DeclaredType::text ? FieldKind::text : FieldKind::identifier;
  }
  column.field.reason = declared.reason;
}

}  // namespace

void type_column(Namesakes& column, const Declaration& declared, std::span<const DateOrder> file_orders) {
  apply_value_labels(column);
  const bool is_truth = unify_truth_values(column);
  if (declared.type != DeclaredType::none) {
    apply_type(column, declared, file_orders);
  } else if (is_truth && std::ranges::any_of(column.deciding(),
                                             [](const Part& part) { return part.filled() > part.numbers; })) {
    type_as_labels(column);
  } else {
    infer_type(column, declared, file_orders);
  }
  const Field& field = column.field;
  if (field.levels.empty() && field.notation == Notation::plain && field.kind != FieldKind::identifier) {
    restore_last_digits(column);
  }
  column.field.missing_text = commonest_missing_text(column.parts.front());
}

}  // namespace synthwatch
