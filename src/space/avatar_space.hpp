#pragma once

#include "base/sequences.hpp"
#include "space/famd.hpp"

namespace synthwatch {

/// Avatar's projection. Each number with missing values gets a flag, and each missing value the mean of the 5
/// nearest rows that have a value, by the unscaled numbers and codes. The completed table goes through
/// `Famd`.
class AvatarSpace {
 public:
  /// `basis` must outlive the space.
  AvatarSpace(const Frame& basis, std::size_t components);

  /// The basis with its missing values filled, and the flags as further columns.
  [[nodiscard]] const Frame& completed_basis() const { return completed_; }
  [[nodiscard]] Points basis_points() const { return projection_(completed_); }
  [[nodiscard]] Points operator()(const Frame& frame) const { return projection_(complete(frame)); }

 private:
  [[nodiscard]] Frame complete(const Frame& frame) const;
  void fill_column(const Frame& frame, std::size_t column, std::vector<double>& values) const;
  /// The given rows' numbers and codes, centred, without one column.
  [[nodiscard]] Points unscaled(const Frame& frame, const Indices& rows, std::size_t left_out) const;

  const Frame& basis_;
  std::vector<double> means_;
  Frame completed_;
  Famd projection_;
};

}  // namespace synthwatch
