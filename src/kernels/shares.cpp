#include "kernels/shares.hpp"

#include <hwy/aligned_allocator.h>

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <numbers>

#include "base/parallel.hpp"
#include "base/sorted.hpp"
#include "kernels/jobs.hpp"
#include "kernels/ordered_bits.hpp"

namespace synthwatch {
namespace {

/// A value that more than one in so many takers hold is quicker to add from a bit for each taker than from a
/// list.
constexpr std::size_t rarity = 64;
/// The givers are dealt into at most this many parts, whose shares are added in order at any thread count.
constexpr std::size_t most_parts = 64;
constexpr std::size_t least_part_rows = 128;
/// Weights are counted in points, 128 for each doubling unless their sum would then overflow 16 bits.
constexpr double points_in_one = 128 * std::numbers::log2e;

/// The takers who hold each value of one column.
class ValueIndex {
 public:
  struct Value {
    float points;
    /// Where its holders are in the list, and for a common value where its bits begin.
    std::uint32_t begin;
    std::uint32_t end;
    std::size_t bits = SIZE_MAX;
  };

  ValueIndex() = default;

  ValueIndex(const Matrix<float>& takers, const Matrix<float>& weights, std::size_t column,
             std::size_t padded) {
    auto sorted = tabulate(takers.rows(), [&](std::size_t row) {
      return std::uint64_t{ordered_bits(takers(row, column))} << 32 | row;
    });
    boost::sort::pdqsort(sorted.begin(), sorted.end());
    for (const std::uint64_t key : sorted) {
      const float cell = from_ordered_bits(key >> 32);
      const auto row = static_cast<std::uint32_t>(key);
      const auto place = static_cast<std::uint32_t>(holders_.size());
      if (cells_.empty() || cell != cells_.back()) {
        cells_.push_back(cell);
        values_.push_back({static_cast<float>(points_in_one * weights(row, column)), place, place});
      }
      holders_.push_back(row);
      ++values_.back().end;
    }
    for (Value& value : values_) {
      if (holders(value).size() * rarity <= takers.rows()) continue;
      value.bits = bits_.size();
      bits_.resize(bits_.size() + padded / 8);
      for (const std::uint32_t row : holders(value)) bits_[value.bits + row / 8] |= 1U << (row % 8);
    }
    // Highway may read a whole word at the last bits.
    bits_.resize(bits_.size() + sizeof(std::uint64_t));
  }

  /// Null if no taker holds it.
  [[nodiscard]] const Value* find(float cell) const {
    const std::size_t place = count_below(cells_, cell);
    return place < cells_.size() && cells_[place] == cell ? &values_[place] : nullptr;
  }
  [[nodiscard]] std::span<const std::uint32_t> holders(const Value& value) const {
    return std::span(holders_).subspan(value.begin, value.end - value.begin);
  }
  /// Null for a rare value.
  [[nodiscard]] const std::uint8_t* bits(const Value& value) const {
    return value.bits == SIZE_MAX ? nullptr : &bits_[value.bits];
  }

 private:
  std::vector<float> cells_;
  std::vector<Value> values_;
  std::vector<std::uint32_t> holders_;
  std::vector<std::uint8_t> bits_;
};

/// Adds one giver's unit to `shares`. `points` is room for each taker's.
void give_unit(std::span<const float> giver, std::span<const ValueIndex> columns, std::size_t takers,
               std::span<std::uint16_t> points, std::span<float> shares) {
  const auto values = tabulate(giver.size(), [&](std::size_t i) { return columns[i].find(giver[i]); });
  const auto rounded = [](const ValueIndex::Value* value, int shift) {
    return value == nullptr ? 0 : std::lrint(value->points / static_cast<float>(1 << shift));
  };
  const auto total = [&](int shift) {
    long sum = 0;
    for (const ValueIndex::Value* value : values) sum += rounded(value, shift);
    return sum;
  };
  int shift = 0;
  while (total(shift) > UINT16_MAX) ++shift;

  std::ranges::fill(points, 0);
  std::vector<HeldBy> common;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto added = static_cast<std::uint16_t>(rounded(values[i], shift));
    if (added == 0) continue;
    if (const std::uint8_t* bits = columns[i].bits(*values[i])) {
      common.push_back({bits, added});
    } else {
      for (const std::uint32_t row : columns[i].holders(*values[i])) points[row] += added;
    }
  }
  divide_unit(common, shift, takers, points, shares);
}

}  // namespace

std::vector<double> shares_received(const Matrix<float>& takers, const Matrix<float>& weights,
                                    const Matrix<float>& givers) {
  const std::size_t padded = (takers.rows() + share_rows - 1) / share_rows * share_rows;
  std::vector<ValueIndex> columns(takers.columns());
  parallel_for(columns.size(), [&](std::size_t i) { columns[i] = ValueIndex(takers, weights, i, padded); });

  const std::size_t part_rows = std::max(least_part_rows, givers.rows() / most_parts + 1);
  std::vector<std::vector<float>> parts(givers.rows() / part_rows + 1);
  parallel_blocks(givers.rows(), part_rows, [&](std::size_t begin, std::size_t end) {
    // Aligned, since a vector that straddles two cache lines takes twice as long.
    const auto points = hwy::AllocateAligned<std::uint16_t>(padded);
    const auto shares = hwy::AllocateAligned<float>(padded);
    std::fill_n(shares.get(), padded, 0);
    for (std::size_t row = begin; row < end; ++row) {
      check_cancelled();
      give_unit(givers.row(row), columns, takers.rows(), {points.get(), padded}, {shares.get(), padded});
    }
    parts[begin / part_rows].assign(shares.get(), shares.get() + takers.rows());
  });
  std::vector<double> received(takers.rows());
  for (const std::vector<float>& part : parts)
    std::ranges::transform(part, received, received.begin(), std::plus());
  return received;
}

}  // namespace synthwatch
