#include "measures/counters.hpp"

#include <charconv>
#include <numeric>

namespace synthwatch {
namespace {

/// Each whole number with the first row that holds it, in order of number. Empty if there is another kind of
/// value.
std::vector<std::pair<std::int64_t, std::size_t>> numbered_rows(const Series& identifier) {
  const std::vector<std::string>& levels = identifier.field->levels;
  std::vector<std::pair<std::int64_t, std::size_t>> numbered;
  std::optional<std::string_view> prefix;
  for (std::size_t row = 0; row < identifier.values.size(); ++row) {
    const double cell = identifier.values[row];
    if (is_missing(cell)) continue;
    if (std::abs(cell) > 1e18) return {};
    auto number = static_cast<std::int64_t>(cell);
    if (!levels.empty()) {
      const std::string_view label = levels[number];
      const std::size_t start = label.find_last_not_of("0123456789") + 1;
      if (!prefix) prefix = label.substr(0, start);
      if (label.substr(0, start) != *prefix ||
          std::from_chars(label.data() + start, label.data() + label.size(), number).ec != std::errc())
        return {};
    }
    numbered.emplace_back(number, row);
  }
  std::ranges::sort(numbered);
  const auto same_number = [](const auto& a, const auto& b) { return a.first == b.first; };
  numbered.erase(std::unique(numbered.begin(), numbered.end(), same_number), numbered.end());
  return numbered;
}

}  // namespace

double fill_of_range(const Series& identifier) {
  const auto numbered = numbered_rows(identifier);
  if (numbered.size() < 3) return 0;
  std::int64_t step = 0;
  for (const auto& [number, row] : numbered) step = std::gcd(step, number - numbered.front().first);
  const std::int64_t places = (numbered.back().first - numbered.front().first) / step + 1;
  return static_cast<double>(numbered.size()) / static_cast<double>(places);
}

bool is_counter(const Series& identifier) {
  return fill_of_range(identifier) >= counter_fill;
}

std::int64_t first_number(const Series& counter) {
  return numbered_rows(counter).at(0).first;
}

Indices telling_columns(const TypedTable& train, const TypedTable& release) {
  return indices_where(train.excluded.width(), [&](std::size_t column) {
    const Series& released = release.excluded.columns[column];
    return !std::ranges::all_of(released.values, is_missing) && !is_counter(released) &&
           !is_counter(train.excluded.columns[column]);
  });
}

std::optional<OrderEvidence> compare_by_counter(const Frame& train, const Series& train_counter,
                                                const Frame& other, const Series& other_counter) {
  const auto other_numbers = numbered_rows(other_counter);
  Indices train_rows;
  Indices other_rows;
  for (const auto& [number, row] : numbered_rows(train_counter)) {
    const auto same = std::ranges::lower_bound(other_numbers, std::pair(number, std::size_t{0}));
    if (same == other_numbers.end() || same->first != number) continue;
    train_rows.push_back(row);
    other_rows.push_back(same->second);
  }
  std::optional<OrderEvidence> evidence =
      compare_order(take_rows(train, train_rows), take_rows(other, other_rows));
  if (evidence) evidence->train_rows = gather(train_rows, evidence->train_rows);
  return evidence;
}

}  // namespace synthwatch
