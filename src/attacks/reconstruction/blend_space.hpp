#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/sequences.hpp"
#include "kernels/scan.hpp"
#include "table/frame.hpp"

namespace synthwatch::reconstruction {

/// A row's blended columns, each counted in the release's printed steps. Rounding then moves every
/// coordinate by at most a half, with a variance of `rounding_variance`, whatever the column.
using Position = std::vector<double>;

inline constexpr double rounding_variance = 1.0 / 12;

/// A column along which the generator blends rows.
struct BlendedColumn {
  std::size_t column = 0;
  /// The release's median, which also stands in for a missing value.
  double centre = 0;
  double deviation = 1;
  /// The decimals of the release's values, if they are rounded.
  std::optional<int> decimals;
  /// The release's last printed digit, or about the seventh significant one if that is coarser.
  double step = 1;
  /// The last printed digit of the real table, or 0 if it is not rounded.
  double real_step = 0;
};

/// The space in which a release's rows lie on segments between real rows. It is fitted on the release alone,
/// apart from the number of decimals in which real values are recorded.
class BlendSpace {
 public:
  explicit BlendSpace(const Frame& release);

  [[nodiscard]] const std::vector<BlendedColumn>& blended() const { return blended_; }
  /// The other columns, which generators copy or vote on.
  [[nodiscard]] const Indices& copied() const { return copied_; }

  [[nodiscard]] Matrix<double> positions(const Frame& rows) const;
  /// Standardised, for the tile loop.
  [[nodiscard]] Points points(const Matrix<double>& positions) const;
  /// The nearest position that the real table can hold.
  [[nodiscard]] Position snapped(std::span<const double> position) const;

  /// A row for each position. Its copied columns and its missing values are those of most of its `witnesses`,
  /// rows of the release of which the earlier win a tie.
  [[nodiscard]] Frame rows_at(const Matrix<double>& positions, std::span<const Indices> witnesses,
                              const Frame& release) const;
  /// The rows with their blended columns rounded as the real table's are.
  [[nodiscard]] Frame on_real_grid(const Frame& rows) const;

 private:
  std::vector<BlendedColumn> blended_;
  Indices copied_;
};

/// A release's distinct positions. Twins are collinear with anything, so they count once.
struct Scatter {
  Matrix<double> positions;
  Points points;
  /// The release rows at each position.
  std::vector<Indices> rows;

  Scatter(const BlendSpace& space, const Frame& release);

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  std::span<const double> operator[](std::size_t point) const { return positions.row(point); }
};

std::uint64_t position_key(std::span<const double> position);

/// A row for the `position` of each item.
template <class Items>
Matrix<double> positions_of(const BlendSpace& space, const Items& items) {
  Matrix<double> positions(items.size(), space.blended().size());
  for (std::size_t i = 0; i < items.size(); ++i)
    std::ranges::copy(items[i].position, positions.row(i).begin());
  return positions;
}

/// A table's row for the `position` and `witnesses` of each item.
template <class Items>
Frame rows_of(const BlendSpace& space, const Items& items, const Frame& release) {
  return space.rows_at(positions_of(space, items),
                       tabulate(items.size(), [&](std::size_t i) { return items[i].witnesses; }), release);
}

/// The rows that equal no earlier row.
Indices distinct_rows(const Frame& frame);
Frame without_twins(const Frame& frame);

/// The `most` rows nearest to row `middle`, in their order. Unlike a sample, they keep their neighbours.
Indices region_around(const Points& points, std::size_t middle, std::size_t most);

}  // namespace synthwatch::reconstruction
