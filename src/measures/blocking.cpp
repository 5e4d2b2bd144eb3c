#include "measures/blocking.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace synthwatch {
namespace {

/// Up to this many rows in all, comparing every pair is about as quick as blocking.
constexpr std::size_t most_unblocked_rows = 8000;
/// A blurred copy survives the cuts of one blocking about half the time, so it misses all in 1 case of 16.
constexpr std::size_t blocking_count = 4;
/// Blocks are as large as this many pairs in a blocking allow, and at least `least_block_rows`.
constexpr std::size_t pairs_in_a_blocking = 40'000'000;
constexpr std::size_t least_block_rows = 128;

/// The real rows, then the release's, under one numbering.
struct StackedPoints {
  const Points& real;
  const Points& release;

  [[nodiscard]] float cell(std::size_t row, std::size_t column) const {
    return row < real.rows() ? real.cells(row, column) : release.cells(row - real.rows(), column);
  }
};

struct Cut {
  std::size_t column;
  float threshold;
};

/// Cuts a random column in a wide gap near its middle, where few rows are blurred across. None if the rows
/// seem to be all equal.
std::optional<Cut> choose_cut(const StackedPoints& points, std::span<const std::size_t> rows,
                              Random& random) {
  constexpr std::size_t attempts = 64;
  std::array<float, 16> sample{};
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    const std::size_t column = random.below(points.real.cells.columns());
    for (float& cell : sample) cell = points.cell(rows[random.below(rows.size())], column);
    std::ranges::sort(sample);
    // The later attempts settle for a lopsided cut.
    const std::size_t margin = attempt < attempts / 2 ? sample.size() / 4 : 1;
    std::size_t widest = margin;
    for (std::size_t i = margin; i <= sample.size() - margin; ++i) {
      if (sample[i] - sample[i - 1] > sample[widest] - sample[widest - 1]) widest = i;
    }
    // Not half-way, which in a column of whole numbers is often one of its values.
    const float threshold = std::lerp(sample[widest - 1], sample[widest], 0.4F);
    if (threshold < sample[widest]) return Cut{column, threshold};
  }
  return {};
}

Blocking random_blocking(const StackedPoints& points, std::size_t block_rows, Random random) {
  const std::size_t real_rows = points.real.rows();
  Indices rows = first_indices(real_rows + points.release.rows());
  Blocking blocks;
  std::vector<std::span<std::size_t>> pending{rows};
  while (!pending.empty()) {
    check_cancelled();
    const std::span<std::size_t> part = pending.back();
    pending.pop_back();
    if (part.size() <= block_rows) {
      Block& block = blocks.emplace_back();
      for (const std::size_t row : part) {
        if (row < real_rows) {
          block.real.push_back(row);
        } else {
          block.release.push_back(row - real_rows);
        }
      }
      continue;
    }
    std::size_t below = part.size() / 2;
    if (const std::optional<Cut> cut = choose_cut(points, part, random)) {
      // Rows that stay in order are read from memory in order.
      below = std::stable_partition(
                  part.begin(), part.end(),
                  [&](std::size_t row) { return points.cell(row, cut->column) <= cut->threshold; }) -
              part.begin();
    }
    pending.insert(pending.end(), {part.first(below), part.subspan(below)});
  }
  return blocks;
}

}  // namespace

std::vector<Blocking> random_blockings(const Points& real, const Points& release, std::uint64_t seed) {
  const std::size_t rows = real.rows() + release.rows();
  if (rows <= most_unblocked_rows || real.cells.columns() == 0) return {};
  const std::size_t block_rows = std::max(least_block_rows, pairs_in_a_blocking / rows);
  std::vector<Blocking> blockings(blocking_count);
  parallel_for(blockings.size(), [&](std::size_t i) {
    blockings[i] = random_blocking({real, release}, block_rows, Random(seed, "blocking", i));
  });
  return blockings;
}

}  // namespace synthwatch
