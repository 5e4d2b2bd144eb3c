#include "attacks/membership/subsets/axes.hpp"

#include <cmath>
#include <set>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/sorted.hpp"
#include "space/sampling.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Far fewer knots than rows, so that a candidate's place depends little on the candidate itself...
constexpr std::size_t rows_for_a_knot = 8;
/// ...and no more than a byte can tell apart.
constexpr std::size_t most_knots = 256;
constexpr std::size_t fewest_knots = 16;
/// The quantiles of so many rows are exact enough to spread the values.
constexpr std::size_t most_knot_rows = 4096;
/// Ages in years are still coarse.
constexpr std::size_t most_coarse_values = 100;
/// Numbers lie between these places. The room below sets missing values apart.
constexpr double lowest_place = 0.07;
constexpr double highest_place = 0.999;
/// The search reads two release rows for each candidate, or this many if that is more.
constexpr std::size_t least_release_sample = 4096;
/// Beyond so many candidates the probes grow with them.
constexpr std::size_t candidates_for_usual_probes = 10'000;
/// Every pair of 16 dates. With more dates, those that stand nearest in the table are paired first.
constexpr std::size_t most_date_pairs = 120;
constexpr double seconds_a_day = 86'400;

/// Mirrors the binary digits about the point, so the first 2^k numbers fall in different 2^k-ths of [0, 1).
float scattered_place(std::uint32_t number) {
  float place = 0;
  for (float digit = 0.5F; number != 0; number /= 2, digit /= 2) place += number % 2 == 1 ? digit : 0;
  return std::min(place, std::nextafter(1.0F, 0.0F));
}

/// The columns alone, then pairs of dates: shifting all of a person's dates leaves the times between them.
std::vector<std::pair<std::size_t, std::optional<std::size_t>>> axis_sources(const Frame& frame) {
  auto sources = tabulate(frame.width(),
                          [](std::size_t column) { return std::pair(column, std::optional<std::size_t>()); });
  const Indices dates = indices_where(frame.width(), [&](std::size_t column) {
    const Field& field = frame.field(column);
    return field.kind != FieldKind::category &&
           (field.notation == Notation::date || field.notation == Notation::datetime);
  });
  for (std::size_t apart = 1; apart < dates.size(); ++apart) {
    if (apart > 1 && sources.size() - frame.width() + dates.size() - apart > most_date_pairs) break;
    for (std::size_t i = apart; i < dates.size(); ++i) sources.emplace_back(dates[i], dates[i - apart]);
  }
  return sources;
}

void sort_candidates(PlacedRows::Placed& placed, std::size_t candidates) {
  const Indices order =
      ascending_order(tabulate(candidates, [&](std::size_t row) { return double{placed.places[row]}; }));
  placed.order.assign(order.begin(), order.end());
  placed.sorted = tabulate(candidates, [&](std::size_t i) { return placed.places[placed.order[i]]; });
}

}  // namespace

SubsetAxis::SubsetAxis(const Frame& candidates, std::size_t column, std::optional<std::size_t> since)
    : column_(column), since_(since), is_category_(candidates.field(column).kind == FieldKind::category) {
  if (is_category_) return;
  std::vector<double> values;
  for (std::size_t row = 0; row < candidates.rows; ++row) {
    if (const double cell = value(candidates, row); !is_missing(cell)) values.push_back(cell);
  }
  if (values.empty()) return;
  // The extremes of all rows stay, so that no candidate lies outside the knots.
  const auto extremes = std::ranges::minmax(values);
  const std::size_t stride = (values.size() + most_knot_rows - 1) / most_knot_rows;
  values = tabulate(values.size() / stride, [&](std::size_t i) { return values[i * stride]; });
  values = ascending(values);
  const std::size_t count = std::clamp(values.size() / rows_for_a_knot, fewest_knots, most_knots);
  knots_ = tabulate(count + 1, [&](std::size_t i) { return values[i * (values.size() - 1) / count]; });
  knots_.front() = extremes.min;
  knots_.back() = extremes.max;
  knots_.erase(std::unique(knots_.begin(), knots_.end()), knots_.end());
  const std::size_t distinct = std::unique(values.begin(), values.end()) - values.begin();
  is_coarse_ = distinct <= std::min(most_coarse_values, values.size() / 2);
}

double SubsetAxis::value(const Frame& frame, std::size_t row) const {
  if (!since_) return frame(row, column_);
  const auto seconds = [&](std::size_t column) {
    return frame(row, column) * (frame.field(column).notation == Notation::date ? seconds_a_day : 1);
  };
  return seconds(column_) - seconds(*since_);
}

float SubsetAxis::place(const Frame& frame, std::size_t row) const {
  const double cell = value(frame, row);
  if (is_missing(cell)) return 0;
  if (is_category_) return scattered_place(static_cast<std::uint32_t>(cell) + 1);
  if (knots_.size() < 2 || cell <= knots_.front()) return lowest_place;
  if (cell >= knots_.back()) return highest_place;
  const std::size_t below = count_up_to(knots_, cell) - 1;
  // Halves, so that a difference of two huge values stays finite.
  const double part = (cell / 2 - knots_[below] / 2) / (knots_[below + 1] / 2 - knots_[below] / 2);
  const double knot = static_cast<double>(below) + (part > 0 ? part : 0);
  return static_cast<float>(lowest_place +
                            (highest_place - lowest_place) * knot / static_cast<double>(knots_.size() - 1));
}

Indices SubsetAxis::columns() const {
  return since_ ? Indices{*since_, column_} : Indices{column_};
}

PlacedRows::PlacedRows(const Frame& candidate_rows, const Frame& release, std::uint64_t seed)
    : candidates(candidate_rows.rows),
      shuffled_candidates_(Random(seed, "subset controls").sample(candidate_rows.rows)) {
  const Indices sample = sample_by_content(release, Random(seed, "subset probes")(),
                                           std::max(2 * candidates, least_release_sample));
  rows = candidates + sample.size();
  const auto sources = axis_sources(candidate_rows);
  std::vector<std::optional<Placed>> placed(sources.size());
  parallel_for(sources.size(), [&](std::size_t i) {
    Placed one{{candidate_rows, sources[i].first, sources[i].second}};
    one.places = tabulate(rows, [&](std::size_t row) {
      return row < candidates ? one.axis.place(candidate_rows, row)
                              : one.axis.place(release, sample[row - candidates]);
    });
    sort_candidates(one, candidates);
    if (candidates > 0 && one.sorted.front() != one.sorted.back()) placed[i] = std::move(one);
  });
  for (std::optional<Placed>& one : placed) {
    if (one) axes.push_back(std::move(*one));
  }
}

Indices PlacedRows::probes(std::size_t most) const {
  return tabulate(std::min(most, rows - candidates), [&](std::size_t i) { return candidates + i; });
}

Indices PlacedRows::controls(std::size_t most) const {
  return tabulate(std::min(most, candidates), [&](std::size_t i) { return shuffled_candidates_[i]; });
}

std::size_t PlacedRows::probes_needed(std::size_t usual) const {
  const std::size_t for_release = 2 * usual * (rows - candidates) / std::max<std::size_t>(candidates, 1);
  return std::clamp(std::max(usual * candidates / candidates_for_usual_probes, for_release), usual,
                    4 * usual);
}

void keep_best(std::vector<Subset>& subsets, std::size_t most) {
  std::ranges::stable_sort(subsets, std::greater(), &Subset::merit);
  std::set<std::set<std::size_t>> seen;
  std::vector<Subset> kept;
  for (Subset& subset : subsets) {
    if (kept.size() == most) break;
    if (seen.emplace(subset.axes.begin(), subset.axes.end()).second) kept.push_back(std::move(subset));
  }
  subsets = std::move(kept);
}

}  // namespace synthwatch
