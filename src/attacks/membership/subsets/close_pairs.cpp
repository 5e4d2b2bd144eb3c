// The candidates are sorted along one axis, the anchor. A copy's source is among its neighbours in that
// order, and the vector kernel tests those neighbours on 64 other axes at a time.

#include <array>
#include <cmath>

#include "attacks/membership/subsets/leads.hpp"
#include "base/parallel.hpp"
#include "base/sorted.hpp"
#include "kernels/coverage.hpp"

namespace synthwatch {
namespace {

/// Blurs from next to none up to a few percent of the rows are tried: so many neighbours on each side along
/// the anchor, and so many 256ths of the other axis.
constexpr std::array<std::uint32_t, 4> anchor_reaches{2, 8, 32, 128};
constexpr std::array<std::uint8_t, 4> byte_radii{0, 1, 4, 12};
/// A reach beyond this share of the candidates finds a close row for everybody.
constexpr double widest_reach = 1.0 / 24;
/// So does a value that more candidates share.
constexpr std::size_t most_tied = 128;
/// A thousand rows show a tenth of copies beyond doubt.
constexpr std::size_t fewest_pair_probes = 1024;
/// The bound on the work, in probes times anchors times panels of 64 axes: about two seconds. It covers every
/// pair of 2,000 axes. Wider tables have a share of their pairs tried, and one pair of a subset is enough.
constexpr std::size_t pair_budget = std::size_t{1} << 25;
/// A value is a hit if its nearest candidate is this many times nearer than the next.
constexpr float single_hit_ratio = 16;

/// The z score of the first share less the second. Adding a hit and a miss keeps tiny counts from standing
/// out.
double z_of_shares(double hits, double trials, double other_hits, double other_trials) {
  if (trials == 0 || other_trials == 0) return 0;
  const double share = (hits + other_hits + 1) / (trials + other_trials + 2);
  return (hits / trials - other_hits / other_trials) /
         std::sqrt(share * (1 - share) * (1 / trials + 1 / other_trials));
}

std::size_t pair_probes(const PlacedRows& placed) {
  return placed.probes_needed(fewest_pair_probes);
}

/// Each row with the candidates that equal it on the anchor, in the anchor's order to spare the cache.
std::vector<Window> windows_on(const PlacedRows::Placed& anchor, const Indices& rows) {
  std::vector<Window> windows;
  for (const std::size_t row : rows) {
    const std::size_t begin = count_below(anchor.sorted, anchor.places[row]);
    const std::size_t end = count_up_to(anchor.sorted, anchor.places[row]);
    if (end - begin - (row < anchor.sorted.size() ? 1 : 0) > most_tied) continue;
    windows.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(begin),
                       static_cast<std::uint32_t>(end)});
  }
  std::ranges::sort(windows, {}, &Window::begin);
  return windows;
}

/// The candidates and the probes as bytes, in panels of 64 axes.
std::vector<std::vector<ByteRow>> byte_panels(const PlacedRows& placed, std::size_t rows) {
  std::vector<std::vector<ByteRow>> panels((placed.axes.size() + byte_columns - 1) / byte_columns);
  parallel_for(panels.size(), [&](std::size_t panel) {
    panels[panel].resize(rows);
    for (std::size_t i = 0; i < std::min(byte_columns, placed.axes.size() - panel * byte_columns); ++i) {
      const std::vector<float>& places = placed.axes[panel * byte_columns + i].places;
      for (std::size_t row = 0; row < rows; ++row)
        panels[panel][row].cells[i] = static_cast<std::uint8_t>(places[row] * 256);
    }
  });
  return panels;
}

/// How many of the windows' rows are hits on the anchor alone.
double single_hits(const PlacedRows::Placed& anchor, const std::vector<Window>& windows) {
  return static_cast<double>(std::ranges::count_if(windows, [&](const Window& window) {
    // The two nearest other candidates are within two places of the window's start, or three with the row's
    // own.
    std::array nearest{HUGE_VALF, HUGE_VALF};
    for (std::size_t i = std::max(window.begin, 2U) - 2;
         i < std::min<std::size_t>(window.begin + 3, anchor.sorted.size()); ++i) {
      if (anchor.order[i] == window.row) continue;
      const float apart = std::abs(anchor.sorted[i] - anchor.places[window.row]);
      nearest = {std::min(nearest[0], apart), std::min(nearest[1], std::max(nearest[0], apart))};
    }
    return single_hit_ratio * nearest[0] < nearest[1];
  }));
}

class PairSearch {
 public:
  explicit PairSearch(const PlacedRows& placed)
      : placed_(placed),
        probes_(placed.probes(pair_probes(placed))),
        controls_(placed.controls(pair_probes(placed))),
        panels_(byte_panels(placed, placed.candidates + probes_.size())),
        reaches_(anchor_reaches) {
    while (reaches_.size() > 1 && reaches_.back() > widest_reach * static_cast<double>(placed.candidates))
      reaches_ = reaches_.first(reaches_.size() - 1);
  }

  /// The anchor's best partners, among the axes of its own panel and as many following ones as the budget
  /// allows.
  [[nodiscard]] std::vector<Subset> partners_of(std::size_t anchor, std::size_t most) const {
    const std::array windows{windows_on(placed_.axes[anchor], probes_),
                             windows_on(placed_.axes[anchor], controls_)};
    std::vector<Subset> pairs;
    if (windows[0].empty() || windows[1].empty()) return pairs;
    const std::size_t affordable = 1 + pair_budget / (pair_probes(placed_) * placed_.axes.size());
    for (std::size_t i = 0; i < std::min(panels_.size(), affordable); ++i) {
      add_pairs(anchor, (anchor / byte_columns + i) % panels_.size(), windows, pairs);
      keep_best(pairs, most);
    }
    return pairs;
  }

 private:
  void add_pairs(std::size_t anchor, std::size_t panel, const std::array<std::vector<Window>, 2>& windows,
                 std::vector<Subset>& pairs) const {
    const auto covered = tabulate(2, [&](std::size_t side) {
      return count_covered({panels_[panel], placed_.axes[anchor].order, windows[side], reaches_, byte_radii});
    });
    for (std::size_t i = 0; i < std::min(byte_columns, placed_.axes.size() - panel * byte_columns); ++i) {
      const std::size_t other = panel * byte_columns + i;
      if (other == anchor) continue;
      std::pair<double, std::size_t> best{0, 0};
      for (std::size_t scale = 0; scale < covered[0].rows(); ++scale) {
        const double z = z_of_shares(covered[0](scale, i), static_cast<double>(windows[0].size()),
                                     covered[1](scale, i), static_cast<double>(windows[1].size()));
        if (z > best.first) best = {z, scale};
      }
      if (best.first == 0) continue;
      // The best window holds most copies, so the typical one lies about half as far.
      const float along = static_cast<float>(reaches_[best.second / byte_radii.size()]) /
                          static_cast<float>(placed_.candidates);
      const float across = (static_cast<float>(byte_radii[best.second % byte_radii.size()]) + 0.5F) / 256;
      pairs.push_back({{anchor, other}, {along / 2, across / 2}, best.first});
    }
  }

  const PlacedRows& placed_;
  Indices probes_;
  Indices controls_;
  std::vector<std::vector<ByteRow>> panels_;
  std::span<const std::uint32_t> reaches_;
};

}  // namespace

std::vector<Subset> close_singles(const PlacedRows& placed, std::size_t most) {
  const Indices probes = placed.probes(fewest_pair_probes);
  const Indices controls = placed.controls(fewest_pair_probes);
  std::vector<Subset> singles(placed.axes.size());
  parallel_for(singles.size(), [&](std::size_t i) {
    const PlacedRows::Placed& axis = placed.axes[i];
    singles[i] = {
        {i},
        {1 / (single_hit_ratio * static_cast<float>(placed.candidates))},
        z_of_shares(single_hits(axis, windows_on(axis, probes)), static_cast<double>(probes.size()),
                    single_hits(axis, windows_on(axis, controls)), static_cast<double>(controls.size()))};
  });
  keep_best(singles, most);
  return singles;
}

std::vector<Subset> close_pairs(const PlacedRows& placed, std::size_t most) {
  const PairSearch search(placed);
  std::vector<std::vector<Subset>> by_anchor(placed.axes.size());
  parallel_for(by_anchor.size(),
               [&](std::size_t anchor) { by_anchor[anchor] = search.partners_of(anchor, most); });
  std::vector<Subset> pairs;
  for (std::vector<Subset>& some : by_anchor) std::ranges::move(some, std::back_inserter(pairs));
  keep_best(pairs, most);
  return pairs;
}

}  // namespace synthwatch
