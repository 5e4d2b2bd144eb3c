#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/sequences.hpp"
#include "synthwatch/results/utility.hpp"
#include "table/frame.hpp"

// Parts of a column that a report may name, because many real persons share each.
namespace synthwatch {

inline constexpr std::size_t fewest_to_name = 40;

/// Real rows, and each one's person.
struct RealSample {
  Frame rows;
  Indices persons;

  /// Whether these rows are those of enough persons to be named.
  [[nodiscard]] bool may_name(std::span<const std::size_t> some) const;
};

/// The levels of a discrete column that may be named, commonest first.
std::vector<double> common_levels(const RealSample& real, std::size_t column, std::size_t most);
std::string level_name(const Field& field, double level);

/// The share of the rows in each bin of a column: a common level, or a range between round numbers. None if
/// there are not two such bins.
std::optional<BinnedComparison> compare_bins(const RealSample& real, const Frame& release,
                                             std::size_t column);

/// In each bin of `column`, the share of the rows that have the commonest level of `other`, or lie in about
/// its upper half.
std::optional<BinnedComparison> compare_bins(const RealSample& real, const Frame& release, std::size_t column,
                                             std::size_t other);

}  // namespace synthwatch
