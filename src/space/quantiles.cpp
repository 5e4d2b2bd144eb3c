#include "space/quantiles.hpp"

#include "base/parallel.hpp"
#include "base/sorted.hpp"
#include "space/standardiser.hpp"
#include "stats/intervals.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

QuantileEncoder::QuantileEncoder(const Frame& basis) {
  for (std::size_t column = 0; column < basis.width(); ++column) {
    if (basis.field(column).is_discrete()) {
      codes_.push_back(column);
    } else {
      scales_.push_back({column});
    }
  }
  parallel_for(scales_.size(), [&](std::size_t i) {
    Scale& scale = scales_[i];
    const std::vector<double> values = with_missing_lowest(basis.columns[scale.column]);
    for_each_tie(values, [&](std::span<const std::size_t> tied, double rank) {
      if (std::isinf(values[tied[0]])) {
        scale.missing_score = normal_quantile(rank);
        return;
      }
      scale.values.push_back(values[tied[0]]);
      scale.scores.push_back(normal_quantile(rank));
    });
  });
}

double QuantileEncoder::Scale::score(double cell) const {
  if (is_missing(cell)) return missing_score;
  if (values.empty()) return 0;
  const std::size_t above = count_up_to(values, cell);
  if (above == 0 || above == values.size()) return above == 0 ? scores.front() : scores.back();
  // Halves, so that a difference of two huge values stays finite.
  const double part = (cell / 2 - values[above - 1] / 2) / (values[above] / 2 - values[above - 1] / 2);
  return part > 0 ? std::lerp(scores[above - 1], scores[above], part) : scores[above - 1];
}

Points QuantileEncoder::operator()(const Frame& frame, float mismatch) const {
  Points points{.cells = {frame.rows, frame.width()}, .codes = codes_.size(), .mismatch = mismatch};
  parallel_blocks(frame.rows, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = 0; i < frame.width(); ++i) {
      for (std::size_t row = begin; row < end; ++row) {
        points.cells(row, i) = i < scales_.size()
                                   ? static_cast<float>(scales_[i].score(frame(row, scales_[i].column)))
                                   : level_code(frame(row, codes_[i - scales_.size()]));
      }
    }
  });
  return points;
}

}  // namespace synthwatch
