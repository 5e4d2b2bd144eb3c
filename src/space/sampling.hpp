#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/sequences.hpp"
#include "table/frame.hpp"

// Samples that depend on what the rows hold and not on their places, so that sorting a file changes no
// verdict.
namespace synthwatch {

/// A pseudo-random key for each of the rows with these `row_hashes`. Twins differ by how many came before, or
/// a sample would take all of them or none.
std::vector<std::uint64_t> shuffle_keys(std::span<const std::uint64_t> hashes, std::uint64_t salt);

/// At most `most` rows, in the order of those keys.
Indices sample_by_content(const Frame& frame, std::uint64_t salt, std::size_t most = SIZE_MAX);

}  // namespace synthwatch
