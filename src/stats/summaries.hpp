#pragma once

#include <span>
#include <vector>

#include "base/sequences.hpp"

// Summaries of values that hold no NaN. Those of no values are 0.
namespace synthwatch {

double mean(std::span<const double> values);
/// With the divisor n.
double standard_deviation(std::span<const double> values);
/// Linear between order statistics, as NumPy's.
double quantile(std::vector<double> values, double share);
double median(std::vector<double> values);

/// The positions of the values from smallest to largest; equal ones keep their order.
Indices ascending_order(std::span<const double> values);
std::vector<double> ascending(std::span<const double> values);
/// Ascending.
std::vector<double> distinct_values(std::span<const double> values);
/// Calls `visit(positions, their mid-rank)` for each run of equal values, from the smallest.
template <class Visitor>
void for_each_tie(std::span<const double> values, const Visitor& visit) {
  const Indices order = ascending_order(values);
  for (std::size_t begin = 0, end = 1; begin < order.size(); begin = end++) {
    while (end < order.size() && values[order[end]] == values[order[begin]]) ++end;
    visit(std::span(order).subspan(begin, end - begin),
          static_cast<double>(begin + end) / static_cast<double>(2 * order.size()));
  }
}

/// The share of the values below each, plus half the share equal to it: in (0, 1), and equal for ties.
std::vector<double> mid_ranks(std::span<const double> values);
/// The normal quantiles of the mid-ranks.
std::vector<double> normal_scores(std::span<const double> values);

}  // namespace synthwatch
