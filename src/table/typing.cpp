#include "table/typing.hpp"

#include <algorithm>
#include <cfloat>
#include <map>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "base/wording.hpp"
#include "options/option.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// Scales and coded answers seldom have more values.
constexpr std::size_t most_codes = 10;
/// Words among measurements are remarks, however many there are, if they are of so few kinds.
constexpr std::size_t most_remark_kinds = 3;
/// Among codes a word such as "3+" may be a level, so only a much rarer one is a slip.
constexpr std::size_t codes_per_slip = 200;

/// The filled cells of the deciding tables, by what they could be.
struct CellCounts {
  std::size_t numbers = 0;
  std::size_t dates = 0;
  std::size_t long_integers = 0;
  std::size_t others = 0;
  /// In the table that has most.
  std::size_t distinct_others = 0;

  [[nodiscard]] std::size_t filled() const { return numbers + dates + others; }
};

CellCounts count_cells(std::span<const ColumnPart> parts) {
  CellCounts cells;
  for (const ColumnPart& part : parts) {
    (part.column->notation == Notation::plain ? cells.numbers : cells.dates) += part.numbers;
    std::size_t distinct = 0;
    for (const Word& word : part.words) {
      if (word.marker != Marker::none) continue;
      (word.date ? cells.dates : is_missing(word.number) ? cells.others : cells.numbers) += word.count;
      if (word.folded.size() > exact_digits && is_all_digits(word.folded)) cells.long_integers += word.count;
      distinct += static_cast<std::size_t>(is_missing(word.number));
    }
    cells.distinct_others = std::max(cells.distinct_others, distinct);
  }
  return cells;
}

/// Whether dates or times are nearly all that the part holds. A partial date may be a year alone.
bool holds_dates(const ColumnPart& part) {
  const CellCounts cells = count_cells({&part, 1});
  if (cells.dates == 0 || cells.dates < cells.numbers / values_per_remark) return false;
  const std::size_t years =
      part.column->notation == Notation::plain ? std::ranges::count_if(part.column->numbers, is_year) : 0;
  const std::size_t dates = cells.dates + years;
  return cells.filled() - dates <= std::max<std::size_t>(1, dates / values_per_remark);
}

/// Numbers here and dates there are dates that one program has counted from its own epoch.
bool is_dated(const MatchedColumn& column) {
  return !column.declared.date_format.empty() || std::ranges::any_of(column.parts, holds_dates);
}

/// Replaces each word that is a value label, in any table, with the value that it stands for.
void apply_value_labels(MatchedColumn& column) {
  std::map<std::string, std::string> values;
  for (const ColumnPart& part : column.parts) {
    for (const auto& [number, label] : part.column->value_labels)
      values.emplace(label_key(fold(label)), format_number(number));
    for (const auto& [word, label] : part.column->word_labels) values.emplace(label_key(fold(label)), word);
  }
  for (ColumnPart& part : column.parts) {
    if (values.empty() || !part.column->word_labels.empty()) continue;
    for (Word& word : part.words) {
      const auto found = values.find(label_key(word.folded));
      if (found != values.end() && is_missing(word.number)) word = read_word(found->second, word.count);
    }
  }
}

void read_numbers(MatchedColumn& column) {
  for (ColumnPart& part : column.parts) {
    part.fill_values(tabulate(part.words.size(), [&](std::size_t i) { return part.words[i].number; }));
  }
}

/// Counts no further than `most_codes + 1`.
std::size_t count_codes(std::span<const ColumnPart> parts) {
  std::vector<double> codes;
  for (const ColumnPart& part : parts) {
    for (const double value : part.values) {
      if (!is_missing(value) && !contains(codes, value)) codes.push_back(value);
      if (codes.size() > most_codes) return codes.size();
    }
  }
  return codes.size();
}

/// Whether the cells that are not numbers are slips or remarks among measurements, and not levels.
bool are_words_stray(const MatchedColumn& column, const CellCounts& cells, bool has_few_numbers) {
  const std::size_t words = cells.filled() - cells.numbers;
  if (has_few_numbers) return words <= std::max<std::size_t>(1, cells.numbers / codes_per_slip);
  return words <= cells.numbers / values_per_remark || cells.distinct_others <= most_remark_kinds ||
         decimals_needed(column.parts.front().values) != 0;
}

/// Notes the cells that now count as missing. Throws if they are most of a table's column.
void account_for_unread_cells(MatchedColumn& column, std::string_view expected) {
  for (const ColumnPart& part : column.parts) {
    const Indices rows = indices_where(part.values.size(), [&](std::size_t row) {
      return is_missing(part.values[row]) && part.is_filled(row);
    });
    if (rows.empty()) continue;
    if (rows.size() > 1 && 2 * rows.size() > part.filled()) {
      fail(
          "{} should hold {}, but most of its cells do not (the first is in row {}); write it alike in every "
          "file, or name it in {} or {}",
          part.place(), expected, rows.front() + 1, "categorical"_option, "ignore"_option);
    }
    column.notes.push_back(
        fmt::format("{} holds {}, but {} (the first in row {}) could not be read as such and {} as missing. "
                    "Correct the file, or name the column in {}.",
                    part.place(), expected, counted(rows.size(), "cell"), rows.front() + 1,
                    rows.size() == 1 ? "counts" : "count", "categorical"_option));
  }
}

/// An infinity lies as far beyond the real tables' finite values as those are wide.
void replace_infinities(MatchedColumn& column) {
  const auto has_infinity = [](const ColumnPart& part) {
    return std::ranges::any_of(part.values, [](double value) { return std::isinf(value); });
  };
  if (std::ranges::none_of(column.parts, has_infinity)) return;
  auto [low, high] = finite_range(column.deciding());
  if (is_missing(low)) low = high = 0;
  const double width = high > low ? std::ceil(high - low) : 1 + std::abs(high);
  for (ColumnPart& part : column.parts) {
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
std::size_t padded_width(const ColumnPart& part) {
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

/// The commonest way in which the part writes a missing value.
std::string commonest_missing_text(const ColumnPart& part) {
  std::vector<std::size_t> counts(part.words.size());
  for (std::size_t row = 0; row < part.column->codes.size(); ++row) {
    const std::int32_t code = part.column->codes[row];
    if (code >= 0 && is_missing(part.values[row]) && part.words[code].marker != Marker::none) ++counts[code];
  }
  const auto most = std::ranges::max_element(counts);
  if (most == counts.end() || *most <= part.blanks) return part.column->missing_text;
  return part.column->words[most - counts.begin()];
}

void finish_numbers(MatchedColumn& column, std::string_view expected) {
  account_for_unread_cells(column, expected);
  replace_infinities(column);
  column.field.decimals = decimals_needed(column.parts.front().values);
  column.field.padded_width = padded_width(column.parts.front());
}

void type_as_dates(MatchedColumn& column) {
  read_dates(column);
  const std::string_view what = column.field.notation == Notation::time ? "times" : "dates";
  finish_numbers(column, what);
  column.set_kind(FieldKind::number, fmt::format("{}, which the attacks see as numbers", what));
}

void type_as_numbers(MatchedColumn& column, std::size_t codes) {
  finish_numbers(column, "numbers");
  const bool is_whole = column.field.decimals == 0;
  if (codes > most_codes) {
    column.set_kind(FieldKind::number, is_whole ? "whole numbers" : "numbers with decimals");
  } else {
    column.set_kind(FieldKind::code, codes > 1    ? fmt::format("{} distinct numbers", codes)
                                     : codes == 1 ? "one number throughout"
                                                  : "empty");
  }
}

void type_as_labels(MatchedColumn& column) {
  read_levels(column);
  const std::size_t levels = column.field.levels.size();
  column.set_kind(FieldKind::category, levels == 1 ? "one label" : fmt::format("{} labels", levels));
}

void infer_type(MatchedColumn& column) {
  const CellCounts cells = count_cells(column.deciding());
  const std::size_t most_remarks = std::max<std::size_t>(1, cells.filled() / (values_per_remark + 1));
  if (is_dated(column) && cells.others <= most_remarks) return type_as_dates(column);
  const bool is_empty =
      count_cells(column.parts).filled() == 0 &&
      std::ranges::all_of(column.parts, [](const ColumnPart& part) { return part.words.size() < 2; });
  if (is_empty || (cells.numbers > 2 * cells.long_integers && 2 * cells.numbers > cells.filled())) {
    read_numbers(column);
    const std::size_t codes = count_codes(column.deciding());
    if (are_words_stray(column, cells, codes <= most_codes)) {
      std::string reason = codes > 2 ? why_numbers_identify(column) : "";
      const bool has_words = count_cells(column.parts).others > 0;
      if (!reason.empty() && has_words) {
        read_levels(column);
      } else {
        type_as_numbers(column, codes);
      }
      if (!reason.empty()) column.set_kind(FieldKind::identifier, std::move(reason));
      return;
    }
  }
  type_as_labels(column);
  recognise_unique_labels(column);
  if (column.field.kind == FieldKind::category && 2 * cells.numbers > cells.filled()) {
    column.notes.push_back(
        fmt::format("Column {} mixes numbers with {} cells of text, and is read as labels. {} reads "
                    "it as numbers.",
                    quoted_name(column.field.name), cells.filled() - cells.numbers, "numeric"_option));
  }
}

void apply_type(MatchedColumn& column) {
  const DeclaredType type = column.declared.type;
  const bool is_quantity = type == DeclaredType::number || type == DeclaredType::date;
  const CellCounts cells = count_cells(column.parts);
  const bool is_numbered =
      type == DeclaredType::identifier && cells.numbers == cells.filled() && cells.long_integers == 0;
  if (is_quantity && is_dated(column)) {
    type_as_dates(column);
  } else if (is_quantity || is_numbered || type == DeclaredType::code) {
    read_numbers(column);
    finish_numbers(column, "numbers");
  } else {
    read_levels(column);
  }
  column.set_kind(is_quantity                      ? FieldKind::number
                  : type == DeclaredType::code     ? FieldKind::code
                  : type == DeclaredType::category ? FieldKind::category
                  : type == DeclaredType::text     ? FieldKind::text
                                                   : FieldKind::identifier,
                  column.declared.reason);
}

}  // namespace

void type_column(MatchedColumn& column) {
  column.declared.date_format = format_of_dates(column);
  apply_value_labels(column);
  const bool is_truth = unify_truth_values(column);
  const auto has_words = [](const ColumnPart& part) { return part.filled() > part.numbers; };
  if (column.declared.type != DeclaredType::none) {
    apply_type(column);
  } else if (is_truth && std::ranges::any_of(column.deciding(), has_words)) {
    type_as_labels(column);
  } else {
    infer_type(column);
  }
  const Field& field = column.field;
  if (field.levels.empty() && field.notation == Notation::plain && field.kind != FieldKind::identifier) {
    if (field.kind == FieldKind::number && field.decimals == 0) reconcile_epochs(column);
    restore_last_digits(column);
  }
  column.field.missing_text = commonest_missing_text(column.parts.front());
}

}  // namespace synthwatch
