#pragma once

#include <vector>

#include "kernels/scan.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// A cell of a column with levels, as a code for the tile loop. A missing value is a level of its own.
inline float level_code(double cell) {
  return is_missing(cell) ? -1 : static_cast<float>(cell);
}

/// The values of a column that are not missing values.
std::vector<double> without_missing(const Series& series);
/// The values of a column with each missing value as minus infinity, so that they can be ranked.
std::vector<double> with_missing_lowest(const Series& series);

/// Centres and scales columns by the mean and population standard deviation of `basis`. A missing value in a
/// number becomes the basis's median plus a flag column. A column that is constant in the basis is scaled by
/// `fallback`, and dropped if it is the same constant there. Codes count as numbers.
class Standardiser {
 public:
  Standardiser(const Frame& basis, const Frame& fallback);

  /// Categories as standardised ordinal codes: the space of the density attacks and the learners.
  [[nodiscard]] Matrix<float> ordinal(const Frame& frame) const;

  /// Categories as if one-hot, without the columns: two unequal levels are at a squared distance of 2.
  [[nodiscard]] Points one_hot(const Frame& frame) const;

  /// Only the measurements: no category, code or flag. It may have no column.
  [[nodiscard]] Points numbers_only(const Frame& frame) const;

  [[nodiscard]] std::size_t measurements() const {
    return std::ranges::count(axes_, Role::number, &Axis::role);
  }

 private:
  enum class Role { number, code, flag, category };

  struct Axis {
    std::size_t column;
    Role role;
    double fill = 0;
    double centre = 0;
    double scale = 1;

    [[nodiscard]] double raw(double cell) const;
  };

  void add_axis(Axis axis, const Frame& basis, const Frame& fallback);
  static Matrix<float> encode(const Frame& frame, const std::vector<Axis>& axes);

  /// Categories come last.
  std::vector<Axis> axes_;
};

}  // namespace synthwatch
