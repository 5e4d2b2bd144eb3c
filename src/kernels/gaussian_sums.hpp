#pragma once

#include <span>
#include <vector>

#include "kernels/packed_base.hpp"

namespace synthwatch {

/// Changes the squared distance between numbers that differ by d to scale * |d|^2 - (axis . d)^2, which must
/// stay positive. An empty axis counts as zero.
struct Squeeze {
  double scale = 1;
  std::vector<double> axis;

  [[nodiscard]] double square(std::span<const float> a, std::span<const float> b) const;
};

/// Sums of the kernel exp(-squared distance / 2) over fixed centres.
class GaussianSums {
 public:
  explicit GaussianSums(Points centres);

  /// ln of the sum for each query, within 2e-4 of 1 + its size. It is finite however far the query is, and
  /// equal queries get equal sums. An unequal code adds the queries' `mismatch`.
  [[nodiscard]] std::vector<double> log_sums(const Points& queries, const Squeeze& squeeze = {}) const;

 private:
  [[nodiscard]] std::vector<double> block_sums(Points queries, const Squeeze& squeeze,
                                               std::span<const PanelColumn> offsets) const;
  [[nodiscard]] double careful_sum(std::span<const float> query, float mismatch,
                                   const Squeeze& squeeze) const;

  /// Of the centres' numbers. Rows are measured from here, which keeps their dot products small.
  std::vector<float> middle_;
  std::size_t codes_;
  PackedBase centres_;
  /// The squared length of each centre's numbers, and infinity past the last.
  std::vector<PanelColumn> squares_;
};

}  // namespace synthwatch
