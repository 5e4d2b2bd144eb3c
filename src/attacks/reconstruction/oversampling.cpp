#include "attacks/reconstruction/oversampling.hpp"

#include <map>

#include "stats/intervals.hpp"

namespace synthwatch::reconstruction {
namespace {

constexpr double least_growth = 1.2;
constexpr double growth_by_chance = 1e-3;

std::map<double, std::size_t> class_sizes(const Series& column) {
  std::map<double, std::size_t> sizes;
  for (const double value : column.values) {
    if (!is_missing(value)) ++sizes[value];
  }
  return sizes;
}

}  // namespace

std::vector<double> oversampled_classes(const Series& real, const Series& release) {
  const std::map<double, std::size_t> before = class_sizes(real);
  std::map<double, std::size_t> after = class_sizes(release);
  if (before.empty()) return {};
  const auto [largest, largest_before] =
      *std::ranges::max_element(before, {}, [](const auto& entry) { return entry.second; });
  const std::size_t largest_after = after[largest];
  std::vector<double> classes;
  for (const auto& [value, size] : before) {
    const std::size_t grown = after[value];
    if (static_cast<double>(grown * largest_before) >
            least_growth * static_cast<double>(size * largest_after) &&
        fisher_greater(grown, grown + largest_after, size, size + largest_before) < growth_by_chance) {
      classes.push_back(value);
    }
  }
  return classes;
}

Indices rows_in_classes(const Series& column, const std::vector<double>& classes) {
  return indices_where(column.values.size(),
                       [&](std::size_t row) { return contains(classes, column.values[row]); });
}

}  // namespace synthwatch::reconstruction
