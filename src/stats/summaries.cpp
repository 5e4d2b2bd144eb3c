#include "stats/summaries.hpp"

#include <cmath>

#include <array>
#include <bit>
#include <cstdint>
#include "stats/intervals.hpp"

namespace synthwatch {
namespace {

/// The 32 leading bits of a value, changed so that they sort as the values do, and then 32 zeros.
std::uint64_t leading_half(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);  // Adding 0 turns -0 into 0.
  return (bits >> 63 == 1 ? ~bits : bits | std::uint64_t{1} << 63) >> 32 << 32;
}

/// A stable radix sort, a byte at a time. Ranking is much of an audit's work, and columns are full of ties,
/// which cost a comparison sort as much as distinct values do.
void sort_by_leading_half(std::vector<std::uint64_t>& entries) {
  std::vector<std::uint64_t> sorted(entries.size());
  for (int shift = 32; shift < 64; shift += 8) {
    std::array<std::uint32_t, 256> next{};
    for (const std::uint64_t entry : entries) ++next[entry >> shift & 255];
    if (contains(next, entries.size())) continue;  // All have the same byte here.
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    for (const std::uint64_t entry : entries) sorted[next[entry >> shift & 255]++] = entry;
    entries.swap(sorted);
  }
}

}  // namespace

double mean(std::span<const double> values) {
  return values.empty() ? 0 : std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

double standard_deviation(std::span<const double> values) {
  const double centre = mean(values);
  double squares = 0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return values.empty() ? 0 : std::sqrt(squares / static_cast<double>(values.size()));
}

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  if (below + 1 == values.end()) return *below;
  return std::lerp(*below, *std::min_element(below + 1, values.end()), position - std::floor(position));
}

double median(std::vector<double> values) {
  return quantile(std::move(values), 0.5);
}

Indices ascending_order(std::span<const double> values) {
  // Each entry is the leading half of a value above its position.
  auto entries = tabulate(values.size(), [&](std::size_t i) { return leading_half(values[i]) | i; });
  sort_by_leading_half(entries);
  Indices order =
      tabulate(entries.size(), [&](std::size_t i) -> std::size_t { return entries[i] & UINT32_MAX; });
  // That tells six digits apart. The few runs that differ in later ones are sorted by comparison.
  const auto precedes = [&](std::size_t a, std::size_t b) {
    return values[a] < values[b] || (values[a] == values[b] && a < b);
  };
  for (std::size_t begin = 0, end = 1; begin < order.size(); begin = end++) {
    while (end < order.size() && entries[end] >> 32 == entries[begin] >> 32) ++end;
    const std::span<std::size_t> run = std::span(order).subspan(begin, end - begin);
    if (!std::ranges::is_sorted(run, precedes)) std::ranges::sort(run, precedes);
  }
  return order;
}

std::vector<double> ascending(std::span<const double> values) {
  return gather(values, ascending_order(values));
}

std::vector<double> distinct_values(std::span<const double> values) {
  std::vector<double> sorted = ascending(values);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  return sorted;
}

std::vector<double> mid_ranks(std::span<const double> values) {
  std::vector<double> ranks(values.size());
  for_each_tie(values, [&](std::span<const std::size_t> tied, double rank) {
    for (const std::size_t position : tied) ranks[position] = rank;
  });
  return ranks;
}

std::vector<double> normal_scores(std::span<const double> values) {
  std::vector<double> scores(values.size());
  for_each_tie(values, [&](std::span<const std::size_t> tied, double rank) {
    const double score = normal_quantile(rank);
    for (const std::size_t position : tied) scores[position] = score;
  });
  return scores;
}

}  // namespace synthwatch
