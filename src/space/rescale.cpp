#include "space/rescale.hpp"

#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

std::optional<Frame> onto_scale_of(const Frame& real, const Frame& release) {
  std::optional<Frame> rescaled;
  for (std::size_t column = 0; column < real.width(); ++column) {
    if (real.field(column).kind == FieldKind::category) continue;
    std::vector<double> ours = without_missing(real.columns[column]);
    const std::vector<double> theirs = without_missing(release.columns[column]);
    const double spread = standard_deviation(ours);
    const double ratio = standard_deviation(theirs) / spread;
    const bool is_off = std::abs(mean(theirs) - mean(ours)) > 0.3 * spread || ratio < 0.6 || ratio > 1.6;
    if (spread == 0 || theirs.empty() || !is_off) continue;
    if (!rescaled) rescaled = release;
    std::ranges::sort(ours);
    const std::vector<double> ranks = mid_ranks(theirs);
    auto rank = ranks.begin();
    for (double& cell : rescaled->columns[column].values) {
      if (!is_missing(cell))
        cell = ours[static_cast<std::size_t>(*rank++ * static_cast<double>(ours.size()))];
    }
  }
  return rescaled;
}

}  // namespace synthwatch
