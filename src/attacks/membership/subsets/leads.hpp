#pragma once

#include "attacks/membership/subsets/axes.hpp"

// Quick searches for small subsets that are worth a closer look. Each returns its best leads, best first.
namespace synthwatch {

/// Single axes on which release values lie on candidates' values, with room around them.
std::vector<Subset> close_singles(const PlacedRows& placed, std::size_t most);

/// Pairs of axes in which more release rows than real rows have a candidate close by. One of the two must
/// have many values.
std::vector<Subset> close_pairs(const PlacedRows& placed, std::size_t most);

/// Sets of axes, each cut into a few bins, whose table of counts shows copies. There are two tests of that,
/// and up to `most` leads from each.
std::vector<Subset> matching_counts(const PlacedRows& placed, std::size_t most);

}  // namespace synthwatch
