#pragma once

#include <cstdint>
#include <vector>

#include "base/sequences.hpp"
#include "kernels/scan.hpp"

namespace synthwatch {

/// Real rows and release rows that are alike enough to be worth comparing.
struct Block {
  Indices real;
  Indices release;
};

/// Blocks that hold every row once.
using Blocking = std::vector<Block>;

/// Several blockings, each made by cutting the two tables again and again where the real rows suggest. Equal
/// rows always share a block, and rows that differ little or in few columns do in some blocking. Comparing
/// all rows within each block takes time linear in the rows. Returns none if the tables are small enough to
/// compare whole.
std::vector<Blocking> random_blockings(const Points& real, const Points& release, std::uint64_t seed);

}  // namespace synthwatch
