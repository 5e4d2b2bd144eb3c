#pragma once

#include "attacks/membership/subsets/axes.hpp"
#include "kernels/scan.hpp"

namespace synthwatch {

/// How likely a release row is as a blurred copy of a candidate: the product over a subset's axes of
/// (blur / (blur + distance))^2. Its heavy tails forgive a cell that was changed or blanked.
class CopyKernel {
 public:
  CopyKernel(const PlacedRows& placed, const Subset& subset);

  /// Rows for `PairTerm::log_rank`, given their places on the subset's axes.
  [[nodiscard]] Points points(Matrix<float> places) const;
  /// The kernel of a pair with that value in the tile loop.
  [[nodiscard]] double operator()(float cost) const;
  /// The kernel's sum over the candidates that chance gives a row, if the axes are independent.
  [[nodiscard]] double chance(std::span<const float> places, bool is_candidate = false) const;
  /// One factor of that: the share of the candidates within the blur of a place on the subset's i-th axis.
  [[nodiscard]] double share_near(std::size_t i, float place, bool is_candidate = false) const;

 private:
  std::vector<std::span<const float>> sorted_;
  std::vector<float> blurs_;
  double least_cost_ = 0;
};

/// The places of the given rows on the subset's axes.
Matrix<float> places_of(const PlacedRows& placed, const Subset& subset, const Indices& rows);

/// Searches of independent samples seldom end above this merit.
inline constexpr double convincing_merit = 5;
/// A subset grows no further. A leak in so many columns is one that whole rows show.
inline constexpr std::size_t most_subset_axes = 16;

/// Links release rows to their likeliest sources in the lead's axes, adds the axes on which linked rows agree
/// too, and fits the blurs. The most telling axis comes first. The merits of all results compare.
Subset follow_links(const PlacedRows& placed, const Subset& lead);

}  // namespace synthwatch
