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
/// Blocks have as many real rows as this many pairs in a blocking allow, and may always have
/// `least_block_rows`. Each real row is compared with the release's rows in its block, however many.
constexpr std::size_t pairs_in_a_blocking = 27'000'000;
constexpr std::size_t least_block_rows = 64;

struct Cut {
  std::size_t column;
  float threshold;
};

/// Cuts a random column in a wide gap near its middle, where few rows are blurred across. None if the rows
/// seem to be all equal.
std::optional<Cut> choose_cut(const Points& real, const Indices& rows, Random& random) {
  constexpr std::size_t attempts = 64;
  std::array<float, 16> sample{};
  for (std::size_t attempt = 0; attempt < attempts; ++attempt) {
    const std::size_t column = random.below(real.cells.columns());
    for (float& cell : sample) cell = real.cells(rows[random.below(rows.size())], column);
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

/// Moves the rows above the cut out of `rows`, or without a cut the second half of them. Both parts keep
/// their order, so that they are read from memory in order.
Indices split_off(Indices& rows, const Points& points, const std::optional<Cut>& cut) {
  Indices above(rows.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < above.size(); ++i) {
    const std::size_t row = rows[i];
    const bool stays = cut ? points.cells(row, cut->column) <= cut->threshold : 2 * i < above.size();
    // Which side it is cannot be predicted, so the row is written to both.
    rows[kept] = above[i - kept] = row;
    kept += stays ? 1 : 0;
  }
  above.resize(rows.size() - kept);
  rows.resize(kept);
  above.shrink_to_fit();
  rows.shrink_to_fit();
  return above;
}

Blocking random_blocking(const Points& real, const Points& release, std::size_t block_rows, Random random) {
  Blocking blocks{{first_indices(real.rows()), first_indices(release.rows())}};
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    while (blocks[i].real.size() > block_rows) {
      check_cancelled();
      const std::optional<Cut> cut = choose_cut(real, blocks[i].real, random);
      Block above{split_off(blocks[i].real, real, cut), split_off(blocks[i].release, release, cut)};
      blocks.push_back(std::move(above));
    }
  }
  return blocks;
}

}  // namespace

std::vector<Blocking> random_blockings(const Points& real, const Points& release, std::uint64_t seed) {
  const std::size_t rows = real.rows() + release.rows();
  if (rows <= most_unblocked_rows || real.cells.columns() == 0) return {};
  const std::size_t block_rows = std::max(least_block_rows, pairs_in_a_blocking / rows);
  if (real.rows() <= blocking_count * block_rows / 2) return {};  // Blocks would save no pairs.
  std::vector<Blocking> blockings(blocking_count);
  parallel_for(blockings.size(), [&](std::size_t i) {
    blockings[i] = random_blocking(real, release, block_rows, Random(seed, "blocking", i));
  });
  return blockings;
}

}  // namespace synthwatch
