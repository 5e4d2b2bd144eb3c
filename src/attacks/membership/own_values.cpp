#include "attacks/membership/own_values.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>

#include "base/parallel.hpp"

namespace synthwatch {
namespace {

/// The chance that a generator which reuses values takes a given member's. Resampling gives 63%.
constexpr double reuse_chance = 0.5;
/// The chance of a hit is judged from this many distinct values on each side.
constexpr std::size_t values_around = 8;
/// A value that is this many times as frequent as those around it is a round number or a default.
constexpr double heaping_factor = 4;

/// The distinct values of one release column.
class ReleasedValues {
 public:
  explicit ReleasedValues(std::vector<double> cells) {
    std::erase_if(cells, is_missing);
    boost::sort::pdqsort(cells.begin(), cells.end());
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (i > 0 && cells[i] == cells[i - 1]) continue;
      if (i > 0) step_ = std::min(step_, cells[i] - cells[i - 1]);
      values_.push_back(cells[i]);
      starts_.push_back(i);
    }
    starts_.push_back(cells.size());
  }

  /// The log odds that a person with this value is a member.
  [[nodiscard]] double evidence(double value) const {
    if (is_missing(value) || values_.size() < 2) return 0;
    const std::size_t place = std::ranges::lower_bound(values_, value) - values_.begin();
    if (place == values_.size() || values_[place] != value) return std::log(1 - reuse_chance);
    const std::size_t first = place - std::min(place, values_around);
    const std::size_t last = std::min(place + values_around, values_.size() - 1);
    const auto neighbours = static_cast<double>(last - first);
    const auto own_cells = static_cast<double>(starts_[place + 1] - starts_[place]);
    const double cells_around = static_cast<double>(starts_[last + 1] - starts_[first]) - own_cells;
    if (own_cells > heaping_factor * cells_around / neighbours) return 0;
    // The share of the possible values here that the release holds: anybody's chance of a hit.
    const double filled = std::fmax(neighbours * step_ / (values_[last] - values_[first]),
                                    std::numeric_limits<double>::epsilon());
    return std::log1p(reuse_chance * (1 - filled) / filled);
  }

 private:
  std::vector<double> values_;
  /// Where each value's run begins among the sorted cells, and where the last ends.
  Indices starts_;
  double step_ = std::numeric_limits<double>::max();
};

}  // namespace

Scores own_values(const View& view) {
  std::vector<Scores> by_column(view.release.width());
  parallel_for(by_column.size(), [&](std::size_t column) {
    if (view.release.field(column).is_discrete()) return;
    const ReleasedValues released(view.release.columns[column].values);
    by_column[column] = tabulate(
        view.targets, [&](std::size_t target) { return released.evidence(view.candidates(target, column)); });
  });
  Scores scores(view.targets);
  for (const Scores& evidence : by_column) {
    for (std::size_t target = 0; target < evidence.size(); ++target) scores[target] += evidence[target];
  }
  return scores;
}

}  // namespace synthwatch
