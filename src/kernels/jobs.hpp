#pragma once

#include <cstdint>
#include <vector>

#include "kernels/packed_base.hpp"
#include "kernels/sieve.hpp"

// What the drivers hand to the vector code, which `dispatch.cpp` compiles once for each instruction set.
namespace synthwatch {

struct ScanJob {
  const Points& queries;
  const PackedBase& base;
  const ScanRequest& request;
  /// Whether the rows are in spatial order, so that boxes are worth testing.
  bool prunes;
  /// Null if it is not worth making.
  const Sieve* sieve;
  ScanResult& result;
};

/// Fills the result's rows for these queries.
void scan_queries(const ScanJob& job, std::span<const std::size_t> queries);

/// A pair's exponent, to base 2, is the base row's offset plus the dot product of the numbers, plus the
/// query's weight of each unequal code.
struct PowerSumJob {
  const Points& queries;
  const PackedBase& base;
  /// One for each panel, and minus infinity past the last row.
  std::span<const PanelColumn> offsets;
};

/// For each query, log2 of the sum over the base of 2^exponent.
std::vector<double> sum_powers(const PowerSumJob& job);

/// Sets each base row's offset to (its dot product with `axis`)^2 - `factor` * its entry in `squares`.
void fill_offsets(const PackedBase& base, std::span<const float> axis, float factor,
                  std::span<const PanelColumn> squares, std::span<PanelColumn> offsets);

/// Shares are worked out for so many rows at a time.
inline constexpr std::size_t share_rows = 256;

/// The rows that hold one value, a bit for each, and what the value adds to their points.
struct HeldBy {
  const std::uint8_t* bits;
  std::uint16_t points;
};

/// Adds the points of the `values` to `points`, divides one unit among the first `rows` in proportion to
/// 2^(points * 2^shift / 128), and adds the parts to `shares`. Both are aligned, and padded to `share_rows`.
void divide_unit(std::span<const HeldBy> values, int shift, std::size_t rows, std::span<std::uint16_t> points,
                 std::span<float> shares);

/// The right-hand matrix of a product is stored in strips of this many columns.
inline constexpr std::size_t strip_columns = 16;

struct ProductJob {
  std::span<const float* const> left_rows;
  /// Strip after strip, each `inner` rows of `strip_columns`.
  std::span<const float> strips;
  std::size_t inner;
  Matrix<float>& result;
};

/// Fills the result's rows in [begin, end).
void multiply_rows(const ProductJob& job, std::size_t begin, std::size_t end);

/// Calls `body` once on each instruction set that the build and this processor both have. For tests.
void on_each_instruction_set(void (*body)(const char* name));

}  // namespace synthwatch
