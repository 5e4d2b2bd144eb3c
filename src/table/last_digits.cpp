#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>

#include "table/numbers.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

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
