#include "attacks/membership/models/grids.hpp"

#include <cmath>
#include "base/sorted.hpp"

namespace synthwatch {
namespace {

/// The release's counts have a Dirichlet prior: the candidates' counts, plus this in each bin and in each
/// cell of a link.
constexpr double bin_prior = 0.5;
constexpr double link_prior = 0.1;
/// A linked column with more codes has them merged, to bound the memory.
constexpr std::size_t most_link_codes = 32;
/// Of the candidates beyond the release's range, so many nearest and farthest are tried as the generator's
/// end.
constexpr std::size_t ends_tried = 3;
/// No bin counts as narrower than this share of the range, or one repeated value would decide everything.
constexpr double narrowest_bin = 1e-4;
/// An edge of the generator's lies within about this many standard errors of a quantile of the release.
constexpr double edge_error = 0.6;
/// The places tried on each side of an edge, over three such errors.
constexpr std::size_t edge_trials = 24;

/// Free edges are chosen among so many quantiles and equal steps...
constexpr std::size_t free_quantiles = 80;
constexpr std::size_t free_steps = 40;
/// ...and each must gain this much log likelihood, which is about what choosing one place in twenty gains.
constexpr double free_edge_cost = 3;

/// Entry k is ln(prior (prior + 1) ... (prior + k - 1)).
std::vector<double> log_rising_factorials(double prior, std::size_t most) {
  std::vector<double> logs(most + 1);
  for (std::size_t k = 0; k < most; ++k) logs[k + 1] = logs[k] + std::log(prior + static_cast<double>(k));
  return logs;
}

/// Enough for the values of both tables, and the prior counts of 256 bins.
constexpr std::size_t largest_count = 2 * most_judged_values + 256;

const std::vector<double>& bin_logs() {
  static const std::vector<double> logs = log_rising_factorials(bin_prior, largest_count);
  return logs;
}

const std::vector<double>& link_logs() {
  static const std::vector<double> logs = log_rising_factorials(link_prior, largest_count);
  return logs;
}

Matrix<std::uint16_t> running_counts(const SortedValues& sorted, const CodedColumn& linked) {
  Matrix<std::uint16_t> counts(sorted.rows.size() + 1, std::min(linked.levels, most_link_codes));
  for (std::size_t i = 0; i < sorted.rows.size(); ++i) {
    std::ranges::copy(counts.row(i), counts.row(i + 1).begin());
    ++counts(i + 1, linked.codes[sorted.rows[i]] * counts.columns() / linked.levels);
  }
  return counts;
}

/// The release's own end, and some of the candidates' values beyond it.
std::vector<double> possible_ends(double own, std::span<const double> beyond) {
  std::vector<double> ends{own};
  for (std::size_t i = 0; i < std::min(ends_tried, beyond.size()); ++i) {
    for (const double end : {beyond[i], beyond[beyond.size() - 1 - i]}) {
      if (!contains(ends, end)) ends.push_back(end);
    }
  }
  return ends;
}

}  // namespace

Edges quantile_edges(const SortedValues& candidates, const SortedValues& release, std::size_t bins) {
  // The value of a given rank in both tables together: that of the last of the `rank + 1` lowest.
  const std::vector<double>& a = candidates.values;
  const std::vector<double>& b = release.values;
  const auto of_rank = [&](std::size_t rank) {
    std::size_t low = rank > b.size() ? rank - b.size() : 0;
    for (std::size_t high = std::min(rank, a.size()); low < high;) {
      const std::size_t middle = (low + high) / 2;
      if (a[middle] < b[rank - middle - 1]) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return std::min(low < a.size() ? a[low] : HUGE_VAL, rank - low < b.size() ? b[rank - low] : HUGE_VAL);
  };
  Edges edges =
      tabulate(bins + 1, [&](std::size_t i) { return of_rank(i * (a.size() + b.size() - 1) / bins); });
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

BinJudge::BinJudge(const SortedValues& candidates, const SortedValues& release, Filling filling,
                   std::span<const CodedColumn* const> linked_columns)
    : candidates_(candidates),
      release_(release),
      filling_(filling),
      step_(filling == Filling::whole_numbers
                ? 1
                : narrowest_bin * release.values.back() - narrowest_bin * release.values.front()) {
  for (const CodedColumn* linked : linked_columns) {
    Link link{running_counts(candidates, *linked), running_counts(release, *linked)};
    link.log_rising = log_rising_factorials(link_prior * static_cast<double>(link.release.columns()),
                                            candidates.values.size() + release.values.size());
    links_.push_back(std::move(link));
  }
}

double BinJudge::first_value_from(double edge) const {
  return filling_ == Filling::whole_numbers ? std::ceil(edge) : edge;
}

BinJudge::Cut BinJudge::cut(double at) const {
  return {first_value_from(at), count_below(candidates_.values, at), count_below(release_.values, at)};
}

std::vector<BinJudge::Cut> BinJudge::cuts(const Edges& edges) const {
  Indices real(edges.size());
  Indices synthetic(edges.size());
  count_each_below(candidates_.values, edges, real);
  count_each_below(release_.values, edges, synthetic);
  auto all = tabulate(edges.size(), [&](std::size_t i) {
    return Cut{first_value_from(edges[i]), real[i], synthetic[i]};
  });
  all.front() = {edges.front(), 0, 0};
  all.back() = {edges.back() + step_, candidates_.values.size(), release_.values.size()};
  return all;
}

double BinJudge::log_likelihood(const Cut& low, const Cut& high) const {
  const std::size_t real = high.candidates - low.candidates;
  const std::size_t synthetic = high.release - low.release;
  if (synthetic == 0) return 0;
  const std::vector<double>& cell_logs = link_logs();
  const double room = filling_ == Filling::real_values ? static_cast<double>(real) + bin_prior
                                                       : std::max(high.at - low.at, step_);
  double sum =
      bin_logs()[real + synthetic] - bin_logs()[real] - static_cast<double>(synthetic) * std::log(room);
  for (const Link& link : links_) {
    for (std::size_t code = 0; code < link.release.columns(); ++code) {
      const std::size_t known =
          link.candidates(high.candidates, code) - link.candidates(low.candidates, code);
      const std::size_t seen = link.release(high.release, code) - link.release(low.release, code);
      sum += cell_logs[known + seen] - cell_logs[known];
    }
    sum -= link.log_rising[real + synthetic] - link.log_rising[real];
  }
  return sum;
}

BinJudge::Judged BinJudge::judge(Edges edges) const {
  const std::size_t prior = candidates_.values.size() + (edges.size() - 1) / 2;
  double sum = bin_logs()[prior] - bin_logs()[prior + release_.values.size()];
  const std::vector<Cut> bounds = cuts(edges);
  for (std::size_t i = 1; i < bounds.size(); ++i) sum += log_likelihood(bounds[i - 1], bounds[i]);
  return {sum, std::move(edges)};
}

std::vector<std::pair<double, double>> BinJudge::possible_ranges() const {
  const double lowest = release_.values.front();
  const double highest = release_.values.back();
  const std::vector<double>& real = candidates_.values;
  const std::vector<double> lows =
      possible_ends(lowest, {real.begin(), std::ranges::lower_bound(real, lowest)});
  const std::vector<double> highs =
      possible_ends(highest, {std::ranges::upper_bound(real, highest), real.end()});
  std::vector<std::pair<double, double>> ranges;
  for (const double low : lows) {
    for (const double high : highs) ranges.emplace_back(low, high);
  }
  // Bounds that a person wrote down are round.
  const double unit = std::pow(10, std::floor(std::log10(highest / 2 - lowest / 2) + std::log10(2)));
  const std::pair round(std::floor(lowest / unit) * unit, std::ceil(highest / unit) * unit);
  if (std::isfinite(round.first) && std::isfinite(round.second)) ranges.push_back(round);
  return ranges;
}

BinJudge::Judged BinJudge::best_free() const {
  Edges places = quantile_edges(candidates_, release_, free_quantiles);
  for (std::size_t i = 1; i < free_steps; ++i)
    places.push_back(
        std::lerp(release_.values.front(), release_.values.back(), static_cast<double>(i) / free_steps));
  std::ranges::sort(places);
  const std::vector<Cut> bounds = cuts(places);
  // For each place, the best score of bins that end there, and where the last of them begins.
  std::vector<std::pair<double, std::size_t>> best(places.size(), {-HUGE_VAL, 0});
  best[0].first = 0;
  for (std::size_t end = 1; end < places.size(); ++end) {
    for (std::size_t begin = 0; begin < end; ++begin) {
      const double score = best[begin].first + log_likelihood(bounds[begin], bounds[end]) - free_edge_cost;
      if (score > best[end].first) best[end] = {score, begin};
    }
  }
  Edges edges{places.back()};
  for (std::size_t end = places.size() - 1; end > 0; end = best[end].second)
    edges.push_back(places[best[end].second]);
  std::ranges::reverse(edges);
  Judged judged = judge(std::move(edges));
  judged.log_likelihood -= free_edge_cost * static_cast<double>(judged.edges.size() - 1);
  return judged;
}

BinJudge::Judged BinJudge::best(BinGrid grid) const {
  if (grid.spacing == BinGrid::Spacing::free) return best_free();
  if (grid.spacing == BinGrid::Spacing::equal_counts)
    return judge(quantile_edges(candidates_, release_, grid.bins));
  std::vector<Judged> judged;
  for (const std::pair<double, double>& range : possible_ranges()) {
    judged.push_back(judge(tabulate(grid.bins + 1, [&](std::size_t i) {
      return std::lerp(range.first, range.second, static_cast<double>(i) / static_cast<double>(grid.bins));
    })));
  }
  return *std::ranges::max_element(judged, {}, &Judged::log_likelihood);
}

Edges BinJudge::adjusted(Edges edges) const {
  const std::vector<double>& values = release_.values;
  const auto count = static_cast<double>(values.size());
  for (std::size_t i = 1; i + 1 < edges.size(); ++i) {
    const Cut low = cut(edges[i - 1]);
    const Cut high = cut(edges[i + 1] + (i + 2 == edges.size() ? step_ : 0));
    const auto below = static_cast<double>(cut(edges[i]).release);
    const double error = edge_error * std::sqrt(std::max(below * (1 - below / count), 1.0));
    std::vector<double> places;
    std::vector<double> weights;
    for (std::size_t trial = 0; trial <= 2 * edge_trials; ++trial) {
      const double rank = below + 3 * error * (static_cast<double>(trial) / edge_trials - 1);
      const auto above = static_cast<std::size_t>(std::clamp(std::round(rank), 1.0, count - 1));
      const double place = std::midpoint(values[above - 1], values[above]);
      if (place <= edges[i - 1] || place >= edges[i + 1] || (!places.empty() && place == places.back()))
        continue;
      const Cut middle = cut(place);
      places.push_back(place);
      weights.push_back(log_likelihood(low, middle) + log_likelihood(middle, high) -
                        std::pow((static_cast<double>(middle.release) - below) / error, 2) / 2);
    }
    if (places.size() < 2) continue;
    // The median of the posterior puts the fewest rows on the wrong side.
    const double largest = std::ranges::max(weights);
    double total = 0;
    for (double& weight : weights) weight = total += std::exp(weight - largest);
    if (total > 0) edges[i] = places[std::ranges::lower_bound(weights, total / 2) - weights.begin()];
  }
  return edges;
}

}  // namespace synthwatch
