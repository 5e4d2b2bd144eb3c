#pragma once

#include "kernels/scan.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// Measurements as the normal quantile of their place in `basis`, interpolated between its values, with
/// missing values lowest. Skewed columns then count as much in their bulk as in their tail. The other columns
/// are codes.
class QuantileEncoder {
 public:
  explicit QuantileEncoder(const Frame& basis);

  [[nodiscard]] Points operator()(const Frame& frame, float mismatch) const;

 private:
  struct Scale {
    std::size_t column;
    /// Distinct and ascending, with the score of each.
    std::vector<double> values;
    std::vector<double> scores;
    double missing_score = -4;

    [[nodiscard]] double score(double cell) const;
  };

  std::vector<Scale> scales_;
  std::vector<std::size_t> codes_;
};

}  // namespace synthwatch
