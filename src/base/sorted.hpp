#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>

// Binary searches for hot loops. The standard ones branch on each comparison, which cannot be predicted.
// These take the same steps for every value, so the processor also overlaps one search with the next.
namespace synthwatch {

/// The length of the beginning of `sorted` for which `holds` is true.
template <class Range, class Predicate>
std::size_t count_leading(const Range& sorted, const Predicate& holds) {
  const auto* const values = std::data(sorted);
  std::size_t count = 0;
  for (std::size_t left = std::size(sorted); left > 0; left /= 2)
    count += static_cast<std::size_t>(holds(values[count + left / 2])) * (left - left / 2);
  return count;
}

/// How many of the ascending values are less than `value`.
template <class Range, class Value>
std::size_t count_below(const Range& sorted, Value value) {
  return count_leading(sorted, [value](Value other) { return other < value; });
}

/// How many of the ascending values are at most `value`.
template <class Range, class Value>
std::size_t count_up_to(const Range& sorted, Value value) {
  return count_leading(sorted, [value](Value other) { return other <= value; });
}

/// `count_below` for each of `values`. The searches take their steps together, so none waits for the memory.
template <class Counts>
void count_each_below(std::span<const double> sorted, std::span<const double> values, Counts& counts) {
  std::fill_n(counts.begin(), values.size(), 0);
  for (std::size_t left = sorted.size(); left > 0; left /= 2) {
    for (std::size_t i = 0; i < values.size(); ++i)
      counts[i] += static_cast<std::size_t>(sorted[counts[i] + left / 2] < values[i]) * (left - left / 2);
  }
}

}  // namespace synthwatch
