#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <map>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "options/option.hpp"
#include "table/numbers.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

/// Up to so many levels, a release that has none of them has spelled them otherwise, and not made up new
/// ones.
constexpr std::size_t few_levels = 20;

/// The texts that are not ASCII, by their ASCII characters.
std::map<std::string, std::string_view> accented_texts(std::span<const std::string> texts) {
  std::map<std::string, std::string_view> by_ascii;
  for (const std::string& text : texts) {
    if (is_ascii(text)) continue;
    std::string ascii = text;
    std::erase_if(ascii, [](char c) { return (c & 0x80) != 0; });
    by_ascii.emplace(std::move(ascii), text);
  }
  return by_ascii;
}

/// UTF-8 that is read as a Western one-byte encoding keeps its ASCII, and has Ã and one more for each accent.
void check_encodings(std::span<const std::string> texts, const Table& table,
                     std::span<const std::string> others, const Table& other_table) {
  const auto is_garbled = [](std::string_view text) { return text.find("Ã") != std::string_view::npos; };
  if (std::ranges::none_of(texts, is_garbled) && std::ranges::none_of(others, is_garbled)) return;
  const auto known = accented_texts(texts);
  for (const auto& [ascii, other] : accented_texts(others)) {
    const auto found = known.find(ascii);
    if (found == known.end() || is_garbled(other) == is_garbled(found->second)) continue;
    if (other.size() == found->second.size()) continue;
    fail("{} and {} are in different encodings; save both as UTF-8, or both in the one that {} names",
         table.source, other_table.source, "encoding"_option);
  }
}

void review_labels(MatchedColumn& column) {
  std::vector<char> is_real(column.field.levels.size());
  for (const ColumnPart& part : column.parts) {
    std::size_t cells = 0;
    std::size_t shared = 0;
    for (const double value : part.values) {
      if (is_missing(value)) continue;
      char& seen = is_real[static_cast<std::size_t>(value)];
      if (part.is_real) seen = 1;
      ++cells;
      shared += seen;
    }
    const std::size_t real_levels = std::ranges::count(is_real, 1);
    if (cells < telling_cells || real_levels == 0) continue;
    if (shared == 0 && real_levels > 1 && real_levels <= few_levels) {
      fail("{} shares no label with {}; write the labels alike in every file, or name the column in {}",
           part.place(), column.parts.front().table->source, "ignore"_option);
    }
    if (shared == 0) {
      column.set_kind(FieldKind::identifier, part.table->source + " shares none of its labels");
      column.notes.push_back(
          fmt::format("{} shares no label with the real tables, so the attacks leave it out.", part.place()));
      return;
    }
    if (real_levels <= few_levels && 20 * (cells - shared) > cells) {
      column.notes.push_back(
          fmt::format("{} has {} cells with labels that no real table has. If they are real labels spelled "
                      "otherwise, correct them.",
                      part.place(), cells - shared));
    }
  }
}

double mean_size(const ColumnPart& part) {
  double sum = 0;
  for (const double value : part.values) sum += is_missing(value) ? 0 : std::abs(value);
  return sum / static_cast<double>(std::max<std::size_t>(1, part.filled()));
}

/// Whether every number is written like 45.000, which may have meant 45000.
bool has_three_places(const ColumnPart& part) {
  const std::vector<std::uint8_t>& places = part.column->places;
  return contains(places, 3) &&
         std::ranges::all_of(places, [](int count) { return count == 0 || count == 3; });
}

void check_thousands(const MatchedColumn& column) {
  for (const ColumnPart& part : column.parts) {
    if (column.parts.size() == 1 || !has_three_places(part)) continue;
    const double size = mean_size(part);
    for (const ColumnPart& other : column.parts) {
      const double ratio = mean_size(other) / size;
      if (!(ratio > 500 && ratio < 2000)) continue;
      fail(
          "{} is a thousand times smaller than in {}, so its mark may separate thousands; save it without "
          "thousands separators",
          part.place(), other.table->source);
    }
  }
}

/// So many numbers in a row are not all floats by chance.
constexpr std::size_t precision_sample = 1000;

/// Printing 15 digits, as R and spreadsheets do, moves a number by at most 5e-15 of itself.
bool is_within_print(double a, double b) {
  return std::abs(a - b) <= 1e-14 * std::abs(a);
}

/// Whether the number is a float, written in full or with the fewest digits that identify it.
bool is_single_precision(double value) {
  if (!(std::abs(value) <= FLT_MAX)) return is_missing(value);
  const auto single = static_cast<float>(value);
  if (is_within_print(value, single)) return true;
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.begin(), text.end(), single, std::chars_format::scientific).ptr;
  return parse_number({text.data(), end}) == value;
}

/// Six digits survive single precision, so two such numbers are equal or clearly different.
bool has_few_digits(const ColumnPart& part) {
  const std::optional<int> decimals = decimals_needed(part.values);
  if (!decimals) return false;
  const double bound = 1e6 / powers_of_ten[*decimals];
  return std::ranges::none_of(part.values, [&](double value) { return std::abs(value) >= bound; });
}

/// The nearest of the sorted numbers that rounds to the same float as `value`, or else `value`.
double nearest_in_same_float(std::span<const double> sorted, double value) {
  if (sorted.empty() || !(std::abs(value) <= FLT_MAX)) return value;
  const auto above = std::ranges::lower_bound(sorted, value);
  const auto distance = [&](double known) {
    return static_cast<float>(known) == static_cast<float>(value) ? std::abs(known - value) : HUGE_VAL;
  };
  const double low = above == sorted.begin() ? *above : above[-1];
  const double high = above == sorted.end() ? low : *above;
  const double nearest = distance(high) < distance(low) ? high : low;
  return std::isinf(distance(nearest)) ? value : nearest;
}

}  // namespace

void check_header_encodings(std::span<const Table* const> tables) {
  const auto names = [](const Table& table) {
    return tabulate(table.columns.size(), [&](std::size_t i) { return table.columns[i].name; });
  };
  for (std::size_t i = 1; i < tables.size(); ++i) {
    check_encodings(names(*tables[0]), *tables[0], names(*tables[i]), *tables[i]);
  }
}

void review_mismatches(MatchedColumn& column) {
  const ColumnPart& first = column.parts.front();
  for (const ColumnPart& part : std::span(column.parts).subspan(1)) {
    check_encodings(first.column->words, *first.table, part.column->words, *part.table);
  }
  if (column.field.kind == FieldKind::category && !column.parts.back().is_real) review_labels(column);
  if (column.field.kind == FieldKind::number) check_thousands(column);
}

void restore_last_digits(MatchedColumn& column) {
  const std::span<const ColumnPart> real = column.deciding();
  if (real.size() == column.parts.size() || std::ranges::all_of(column.parts, has_few_digits)) return;
  // All real tables count alike, so that a chance match favours neither members nor non-members.
  std::vector<double> sorted;
  for (const ColumnPart& part : real) {
    std::ranges::copy_if(part.values, std::back_inserter(sorted),
                         [](double x) { return std::abs(x) <= FLT_MAX; });
  }
  std::ranges::sort(sorted);
  for (ColumnPart& release : std::span(column.parts).subspan(real.size())) {
    const auto opening = std::span(release.values).first(std::min(release.values.size(), precision_sample));
    const bool is_single = std::ranges::all_of(opening, is_single_precision);
    for (double& value : release.values) {
      const double known = nearest_in_same_float(sorted, value);
      if (known == value) continue;
      if (is_within_print(known, value) || (is_single && is_single_precision(value))) value = known;
    }
  }
}

}  // namespace synthwatch
