#pragma once

#include <vector>

#include "kernels/scan.hpp"
#include "table/frame.hpp"

namespace synthwatch {

struct Spectrum;

/// Half the columns, and at least one.
std::size_t default_components(const Frame& frame);

/// Factor analysis of mixed data. A number becomes (x - mean) / sd, and each level of a category or code
/// (1[x = level] - p) / sqrt(p); the result is rotated onto its leading components and not whitened.
///
/// A missing value in a number counts as the mean, and in any other column as a level. If the table has more
/// than `most_levels` levels in all, the rarest levels of its richest columns are pooled, column by column.
class Famd {
 public:
  static constexpr std::size_t most_levels = 400;

  /// Keeps at most `components`, and none without variance.
  Famd(const Frame& basis, std::size_t components);

  [[nodiscard]] std::size_t components() const { return loadings_.columns(); }

  /// For any frame with the basis's fields. Equal rows stay equal.
  [[nodiscard]] Points operator()(const Frame& frame) const;

 private:
  struct Number {
    std::size_t column;
    double mean;
    double scale;

    [[nodiscard]] double standardised(double cell) const {
      return is_missing(cell) ? 0 : (cell - mean) * scale;
    }
  };

  /// Its axes are one for each key, then one for all other levels.
  struct Factor {
    std::size_t column;
    std::vector<std::uint64_t> ascending_keys;
    std::size_t first_axis;

    [[nodiscard]] std::size_t axis(double cell) const;
  };

  /// Returns the number of axes.
  std::size_t choose_axes(const Frame& basis);
  /// The share of the rows that have each level, and 0 for the numbers.
  [[nodiscard]] std::vector<double> axis_means(const Frame& basis, std::size_t axes) const;
  /// The lower triangle of the mean products of the standardised numbers and the levels' indicators.
  [[nodiscard]] Matrix<double> mean_products(const Frame& basis, std::size_t axes) const;
  /// Of the axes, once they are centred and scaled. The second is quicker where they outnumber the rows.
  [[nodiscard]] Spectrum spectrum_by_axes(const Frame& basis, std::span<const double> means,
                                          std::span<const double> scales) const;
  [[nodiscard]] Spectrum spectrum_by_rows(const Frame& basis, std::span<const double> means,
                                          std::span<const double> scales) const;

  std::vector<Number> numbers_;
  std::vector<Factor> factors_;
  /// A row for each axis: what one standard deviation, or having the level, adds to `origin_`.
  Matrix<double> loadings_;
  std::vector<double> origin_;
};

}  // namespace synthwatch
