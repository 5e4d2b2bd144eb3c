#include <algorithm>
#include <cmath>
#include <set>

#include "base/sequences.hpp"
#include "io/delimited.hpp"
#include "table/dates.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

/// "Ann Lee" is "Aa Aa", and "P-104" is "A-999".
std::string shape_of(std::string_view cell) {
  std::string shape;
  for (const char c : cell) {
    const char kind = is_digit(c) ? '9' : is_upper(c) ? 'A' : is_lower(c) || (c & 0x80) != 0 ? 'a' : c;
    if (kind == '9' || !shape.ends_with(kind)) shape += kind;
  }
  return shape;
}

/// What a cell of the first row is, beside the cells below it.
enum class Role {
  /// A date above dates, or an e-mail address or a code with many digits above others.
  personal_value,
  /// A number that recurs below, or that most there are within half of.
  typical_number,
  other_number,
  /// A word above numbers or dates.
  name_of_values,
  /// A word that recurs below.
  label,
  /// A word that is not among the few labels below.
  name_of_labels,
  /// Capitalised words above others that never repeat.
  full_name,
  /// A word of a shape that some cell below has.
  alike,
  unlike,
};

Role role_of(const std::string& cell, const std::vector<std::string>& below) {
  const auto most_are = [&](const auto& holds) {
    return 2 * std::ranges::count_if(below, holds) > std::ssize(below);
  };
  if (is_numeral(cell)) {
    const double number = parse_number(cell).value_or(0);
    const auto is_near = [&](const std::string& other) {
      return std::abs(parse_number(other).value_or(0) - number) <= std::abs(number) / 2;
    };
    return most_are(is_near) || contains(below, cell) ? Role::typical_number : Role::other_number;
  }
  const std::string shape = shape_of(cell);
  const auto is_alike = [&](const std::string& other) { return shape_of(other) == shape; };
  const auto is_date = [](const std::string& text) { return parse_date(fold(text)).has_value(); };
  const auto is_address = [](const std::string& text) { return contains(text, '@'); };
  if ((is_date(cell) && most_are(is_date)) || (is_address(cell) && most_are(is_address)) ||
      (std::ranges::count(shape, '9') >= 3 && most_are(is_alike))) {
    return Role::personal_value;
  }
  if (contains(below, cell)) return Role::label;
  if (most_are(is_value)) return Role::name_of_values;
  if (std::ranges::none_of(below, is_alike)) return Role::unlike;
  const std::size_t distinct = std::set(below.begin(), below.end()).size();
  if (2 * distinct <= below.size()) return Role::name_of_labels;
  const bool is_full_name = shape.starts_with("Aa A") && distinct == below.size() && most_are(is_alike);
  return is_full_name && fold(cell).find("name") == std::string::npos ? Role::full_name : Role::alike;
}

}  // namespace

bool is_numeral(std::string_view cell) {
  const std::string folded = fold(cell);
  return plain_spelling(folded, '.') || plain_spelling(folded, ',') || parse_number(folded);
}

bool is_value(std::string_view cell) {
  return is_numeral(cell) || parse_date(fold(cell));
}

bool is_row_of_data(const CsvRecord& header, std::span<const CsvRecord> rows) {
  const auto is_filled = [](const std::string& cell) { return missing_marker(fold(cell)) == Marker::none; };
  std::vector<Role> roles;
  std::vector<double> numbers;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    std::vector<std::string> below;
    for (const CsvRecord& row : rows) {
      if (i < row.cells.size() && is_filled(row.cells[i]) && row.cells != header.cells)
        below.push_back(row.cells[i]);
    }
    if (is_filled(header.cells[i])) roles.push_back(role_of(header.cells[i], below));
    if (is_numeral(header.cells[i])) numbers.push_back(parse_number(header.cells[i]).value_or(-1));
  }
  const auto count = [&](Role role) -> std::size_t { return std::ranges::count(roles, role); };
  const std::size_t names = count(Role::name_of_values);
  const std::size_t labels = count(Role::label);
  if (count(Role::personal_value) > 0) return true;
  if (numbers.empty()) {
    const bool are_labels = roles.size() > 1 && labels > count(Role::name_of_labels);
    const bool are_alike = count(Role::unlike) + names == 0;
    return (are_alike && (are_labels || count(Role::full_name) > 0)) ||
           (labels > 1 && 2 * labels > roles.size());
  }
  // Names may be numbers: 0, 1, 2 and so on, years, or beside a name any that are unlike the numbers below.
  const bool counts_up =
      (numbers[0] == 0 || numbers[0] == 1) &&
      std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) == numbers.end();
  if (counts_up && (numbers.size() > 2 || numbers.size() + names == roles.size())) return false;
  if (names == 0 && !std::ranges::all_of(numbers, is_year)) return true;
  return count(Role::typical_number) > names;
}

}  // namespace synthwatch
