#pragma once

#include <vector>

#include "kernels/scan.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// Within the range that the tile loop takes.
inline float to_cell(double value) {
  return static_cast<float>(std::clamp<double>(value, -largest_cell, largest_cell));
}

/// Rows as SMOTE-NC compares them. Numbers are centred and, if `scaled`, divided by their standard deviation.
/// Each unequal code or category adds the square of the numbers' median standard deviation. A missing value
/// in a number counts as the mean, and its flag as one more category.
class MixedSpace {
 public:
  explicit MixedSpace(const Frame& basis, bool scaled = true);

  [[nodiscard]] Points operator()(const Frame& frame) const;
  /// Writes the point of one row of cells.
  void place(std::span<const double> row, std::span<float> point) const;
  /// Room for this many points.
  [[nodiscard]] Points blank(std::size_t rows) const;

 private:
  enum class Role { number, flag, level };

  struct Axis {
    std::size_t column;
    Role role;
    double centre = 0;
    double scale = 1;
    /// A code's values, ascending: floats could not tell large ones apart.
    std::vector<double> codes;

    [[nodiscard]] float operator()(double cell) const;
  };

  /// Numbers come first.
  std::vector<Axis> axes_;
  std::size_t numbers_ = 0;
  float mismatch_ = 1;
};

}  // namespace synthwatch
