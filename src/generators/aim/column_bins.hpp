#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "privacy/accountant.hpp"

// How one column is cut into the model's bins. A cell is given as its place in the column's domain: the
// number of its level, or of steps above the lower bound. All that these functions return is paid for, and so
// public.
namespace synthwatch {

/// The place of a missing value, and of a label that is no level.
inline constexpr std::int64_t no_place = -1;

/// A run of places, within which values are taken to be spread evenly.
struct Piece {
  std::int64_t first = 0;
  std::int64_t last = 0;
  /// The estimated rows in it. A piece with none is never generated.
  double rows = 0;
  std::uint8_t bin = 0;
};

struct ColumnBins {
  /// In order and without gaps, from that of `no_place` on.
  std::vector<Piece> pieces;
  /// The estimated rows in each bin, and about how much noise each has.
  std::vector<double> rows;
  double noise = 0;
};

/// What binning a column may spend and aim for.
struct BinningPlan {
  /// The noisy count of the table's rows.
  double rows = 0;
  /// The cost of each histogram.
  double rho = 0;
  /// For numbers.
  std::size_t bins = 0;
};

/// Binning numbers takes at most so many histograms, each finer than the last. Levels take one.
inline constexpr std::size_t most_histograms = 4;

/// A bin for each level that stands out of the noise, and one for all the others.
ColumnBins bin_levels(std::span<const std::int64_t> places, std::size_t levels, const BinningPlan& plan,
                      Accountant& accountant);

/// Narrow bins where the numbers are dense, however loose the bounds are. Places run from 0 to `last`.
ColumnBins bin_numbers(std::span<const std::int64_t> places, std::int64_t last, const BinningPlan& plan,
                       Accountant& accountant);

std::vector<std::uint8_t> bins_of_places(const ColumnBins& bins, std::span<const std::int64_t> places);

/// A place within each row's bin.
std::vector<std::int64_t> draw_places(const ColumnBins& bins, std::span<const std::uint8_t> bin_of_row,
                                      Random& random);

}  // namespace synthwatch
