#pragma once

#include <optional>
#include <span>

#include "attacks/reconstruction/blend_space.hpp"

// Straight lines through rounded points. Every length is in printed steps.
namespace synthwatch::reconstruction {

/// A sum of squared residuals over what rounding explains at most: above 1, the points do not fit. `variance`
/// is that of one coordinate's residual, in units of `rounding_variance`.
double misfit(double squared_residual, double variance, std::size_t freedoms);

/// -ln of the chance that an unrelated point in a box with these sides, times `share`, fits a line through
/// the box. The longest side only fixes the place along the line.
double surprise(std::span<const double> sides, double share = 1);

/// The offsets of some points from one origin, for tests of collinearity with it.
class Fan {
 public:
  Fan(std::span<const double> origin, const Scatter& scatter, std::span<const std::uint32_t> points);

  [[nodiscard]] std::size_t size() const { return offsets_.rows(); }
  [[nodiscard]] std::span<const double> offset(std::size_t point) const { return offsets_.row(point); }

  struct Projection {
    /// 0 at the origin and 1 at the far point.
    double along = 0;
    double misfit = 0;
  };

  /// Where `point` falls on the line from the origin to `far`, which is not at the origin.
  [[nodiscard]] Projection project(std::size_t point, std::size_t far) const;
  [[nodiscard]] double squared_length(std::size_t point) const { return squared_lengths_[point]; }

 private:
  Matrix<double> offsets_;
  std::vector<double> squared_lengths_;
};

/// The least-squares line through two or more points of a scatter.
struct Line {
  /// In order along the line.
  Indices points;
  Position centre;
  /// Of length 1.
  Position direction;
  /// The places of the first and last point, counted from the centre.
  double first = 0;
  double last = 0;
  /// The sum of the points' squared places.
  double spread = 0;

  /// The first two points are the ones that suggested the line.
  Line(const Scatter& scatter, Indices on_line);

  [[nodiscard]] double place_of(std::span<const double> position) const;
  /// The variance of the line's coordinates at a place, in units of `rounding_variance`.
  [[nodiscard]] double variance_at(double place) const;
  [[nodiscard]] double misfit_of(std::span<const double> position) const;
  /// How far a place is past the nearer end. Negative between the ends.
  [[nodiscard]] double beyond(double place) const { return std::max(first - place, place - last); }
  /// The point at the end that is nearer to a place.
  [[nodiscard]] std::size_t end_near(double place) const {
    return 2 * place < first + last ? points.front() : points.back();
  }
};

/// Where two lines meet.
struct Crossing {
  Position position;
  double first_place = 0;
  double second_place = 0;
  double misfit = 0;
  /// The squared sine of the angle between the lines.
  double openness = 0;
};

/// A blend lies between its two real rows, so a real row is at or past an end of each of its lines. There is
/// no crossing if the lines meet elsewhere, miss each other by more than rounding explains, or may be
/// parallel.
std::optional<Crossing> cross(const Line& first, const Line& second);

/// The least-squares meeting point of the lines, each weighed by its precision at `start`, a point near it.
Position nearest_to_lines(std::span<const Line* const> lines, Position start);

}  // namespace synthwatch::reconstruction
