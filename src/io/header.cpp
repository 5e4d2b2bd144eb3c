#include "io/header.hpp"

#include <algorithm>
#include <set>

#include "base/sequences.hpp"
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

/// What the cells of a first row suggest, each beside the cells below it.
struct HeaderSigns {
  /// The cells that are numbers.
  std::vector<double> numbers;
  /// Words above values, and words of a shape that no cell below has.
  std::size_t names_of_values = 0;
  std::size_t unlike = 0;
  /// Words above columns of few labels, and those of them that are such a label.
  std::size_t above_labels = 0;
  std::size_t labels = 0;
  /// A date above dates, or an e-mail address or a long code above others.
  bool is_surely_data = false;
  bool has_full_name = false;
  bool has_year_above_years = false;

  void add(const std::string& cell, const std::vector<std::string>& below) {
    const auto most_are = [&](const auto& holds) {
      return 2 * std::ranges::count_if(below, holds) > std::ssize(below);
    };
    if (is_numeral(cell)) {
      numbers.push_back(parse_number(cell).value_or(-1));
      has_year_above_years |=
          most_are([](const std::string& other) { return is_year(parse_number(other).value_or(0)); });
      return;
    }
    const std::string shape = shape_of(cell);
    const auto is_alike = [&](const std::string& other) { return shape_of(other) == shape; };
    const std::size_t distinct = std::set(below.begin(), below.end()).size();
    is_surely_data |=
        is_value(cell)
            ? most_are([](const std::string& other) { return is_value(other) && !is_numeral(other); })
        : contains(cell, '@') ? most_are([](const std::string& other) { return contains(other, '@'); })
                              : std::ranges::count(shape, '9') >= 3 && most_are(is_alike);
    has_full_name |= shape.starts_with("Aa A") && distinct == below.size() && most_are(is_alike) &&
                     fold(cell).find("name") == std::string::npos;
    names_of_values += static_cast<std::size_t>(most_are(is_value) && !contains(below, cell));
    unlike += static_cast<std::size_t>(std::ranges::none_of(below, is_alike));
    above_labels += static_cast<std::size_t>(2 * distinct <= below.size() || contains(below, cell));
    labels += static_cast<std::size_t>(contains(below, cell));
  }
};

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
  HeaderSigns signs;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    std::vector<std::string> below;
    for (const CsvRecord& row : rows) {
      if (i < row.cells.size() && is_filled(row.cells[i]) && row.cells != header.cells)
        below.push_back(row.cells[i]);
    }
    if (is_filled(header.cells[i])) signs.add(header.cells[i], below);
  }
  const std::vector<double>& numbers = signs.numbers;
  if (signs.is_surely_data) return true;
  if (numbers.empty()) {
    const bool are_labels = header.filled > 1 && 2 * signs.labels > signs.above_labels;
    const bool is_all_alike = signs.unlike == 0 && signs.names_of_values == 0;
    return (is_all_alike && (are_labels || signs.has_full_name)) ||
           (signs.labels > 1 && 2 * signs.labels > header.filled);
  }
  // Names may be numbers, such as 0, 1, 2, years or wavelengths, but then they are in order.
  const bool rises = std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
  const bool falls = std::ranges::adjacent_find(numbers, std::less_equal()) == numbers.end();
  if (signs.names_of_values > 0) return signs.names_of_values < numbers.size() && !rises && !falls;
  const bool is_range = (numbers.front() == 0 || numbers.front() == 1) &&
                        numbers.back() - numbers.front() + 1 == static_cast<double>(numbers.size()) &&
                        (numbers.size() > 2 || numbers.size() == header.filled);
  return !rises || !(is_range || (std::ranges::all_of(numbers, is_year) && !signs.has_year_above_years));
}

}  // namespace synthwatch
