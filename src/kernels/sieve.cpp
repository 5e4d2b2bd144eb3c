#include "kernels/sieve.hpp"

#include <array>
#include <cmath>

#include "base/parallel.hpp"

namespace synthwatch {
namespace {

/// The bins only steer the search, so a small sample places them well enough.
constexpr std::size_t sampled_cells = 512;

/// A run of the sorted sample, and its best cut. A bound falls short by about the width of the bin, so the
/// cost of a bin is its width times its cells.
struct SampleRun {
  std::span<const float> cells;
  std::size_t cut = 0;
  float gain = 0;

  explicit SampleRun(std::span<const float> sorted) : cells(sorted) {
    const auto cost = [](std::span<const float> part) {
      return static_cast<float>(part.size()) * (part.back() - part.front());
    };
    for (std::size_t i = 1; i < cells.size(); ++i) {
      const float saved = cost(cells) - cost(cells.first(i)) - cost(cells.subspan(i));
      if (cells[i - 1] < cells[i] && saved > gain) std::tie(cut, gain) = std::pair(i, saved);
    }
  }
};

/// The cells at which the bins after the first begin, in any order. With up to 16 values, each has its own
/// bin.
std::vector<float> bin_starts(const Points& base, std::size_t column) {
  auto sample = tabulate(sampled_cells,
                         [&](std::size_t i) { return base.cells(i * base.rows() / sampled_cells, column); });
  std::ranges::sort(sample);
  std::vector<SampleRun> runs{SampleRun(sample)};
  std::vector<float> starts;
  while (runs.size() < set_boxes) {
    const auto best = std::ranges::max_element(runs, {}, &SampleRun::gain);
    const SampleRun whole = *best;
    if (whole.cut == 0) break;
    starts.push_back(whole.cells[whole.cut]);
    *best = SampleRun(whole.cells.first(whole.cut));
    runs.emplace_back(whole.cells.subspan(whole.cut));
  }
  return starts;
}

}  // namespace

Sieve::Sieve(const Points& base, const PackedBase& packed)
    : ranges_(base.cells.columns()), bins_(packed.panels() * ranges_.size()) {
  parallel_for(ranges_.size(), [&](std::size_t column) {
    const std::vector<float> starts = bin_starts(base, column);
    BoxColumn range{};
    // An empty bin keeps this, which is as far from every query as a cell can be.
    std::ranges::fill(range.low, largest_cell);
    std::ranges::fill(range.high, -largest_cell);
    for (std::size_t panel = 0; panel < packed.panels(); ++panel) {
      const PanelColumn& cells = packed.panel(panel)[column];
      std::array<std::uint32_t, panel_rows> bins{};
      for (const float start : starts) {
        for (std::size_t lane = 0; lane < panel_rows; ++lane)
          bins[lane] += cells.cells[lane] >= start ? 1 : 0;
      }
      for (std::size_t lane = 0; lane < panel_rows; ++lane) {
        range.low[bins[lane]] = std::min(range.low[bins[lane]], cells.cells[lane]);
        range.high[bins[lane]] = std::max(range.high[bins[lane]], cells.cells[lane]);
      }
      std::ranges::copy(bins, bins_[panel * ranges_.size() + column].bins);
    }
    ranges_[column] = range;
  });
}

}  // namespace synthwatch
