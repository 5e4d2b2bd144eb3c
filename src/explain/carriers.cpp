#include "explain/carriers.hpp"

#include <cmath>
#include <unordered_map>

#include "attacks/membership/models/bins.hpp"
#include "base/parallel.hpp"
#include "stats/permutation.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Of the suspects, and of the non-members beside them. More would sharpen no mean that matters.
constexpr std::size_t most_matched = 300;
/// Each column is paired with so many others, so that the cost is linear in the width.
constexpr std::size_t partners = 8;
constexpr std::size_t most_counted_rows = 20'000;
/// The chance that a column which carries nothing is named, over all the columns.
constexpr double false_naming_rate = 0.02;
/// A column is not named with less than this part of the heaviest one's weight, however sure that is.
constexpr double least_weight = 0.1;

/// Above this z, one side does no worse than the other.
constexpr double no_worse_z = -2;

template <class Measure>
std::vector<Carrier> by_column(const Frame& frame, const Measure& measure) {
  std::vector<Carrier> carriers(frame.width());
  parallel_for(carriers.size(), [&](std::size_t column) {
    carriers[column] = measure(column);
    carriers[column].column = frame.field(column).name;
  });
  return carriers;
}

Carrier carrier_of(std::vector<double> values, const Labels& labels) {
  const double z = outcome_z({.values = std::move(values)}, labels);
  return {.z = z, .weight = z};
}

/// For each target, whether the release has their value, less that rate among values with as many holders.
/// The more holders, the less it says of any one.
std::vector<double> reuse_in(const View& view, std::size_t column) {
  struct Value {
    std::size_t holders = 0;
    bool is_released = false;
  };
  std::unordered_map<std::uint64_t, Value> values;
  for (const double cell : view.candidates.columns[column].values) ++values[cell_key(cell)].holders;
  for (const double cell : view.release.columns[column].values) {
    if (const auto found = values.find(cell_key(cell)); found != values.end())
      found->second.is_released = true;
  }
  const auto own =
      tabulate(view.targets, [&](std::size_t i) { return values[cell_key(view.candidates(i, column))]; });
  std::vector<double> evidence(own.size());
  const auto holders =
      tabulate(own.size(), [&](std::size_t i) { return static_cast<double>(own[i].holders); });
  for_each_tie(holders, [&](std::span<const std::size_t> alike, double) {
    const double rate =
        mean(tabulate(alike.size(), [&](std::size_t i) { return own[alike[i]].is_released ? 1.0 : 0.0; }));
    for (const std::size_t i : alike)
      evidence[i] = ((own[i].is_released ? 1 : 0) - rate) / std::sqrt(holders[i]);
  });
  return evidence;
}

/// For each row, -ln of the share of all cells that are as close to the one as the other is.
std::vector<double> surprises(const Frame& people, const Frame& matches, std::size_t column) {
  const auto [own, other] =
      rank_together(take_columns(people, {&column, 1}), take_columns(matches, {&column, 1}));
  std::vector<double> surprise(people.rows);
  for (std::size_t row = 0; row < people.rows; ++row) {
    const double apart = std::abs(own.ranks(row, 0) - other.ranks(row, 0));
    if (own.categories == 0 || apart == 0)
      surprise[row] = -std::log(std::min(1.0, 2 * apart + own.frequencies(row, 0)));
  }
  return surprise;
}

Indices some_of(const Indices& targets) {
  return gather(targets, evenly_spaced(0, targets.size(), most_matched));
}

}  // namespace

std::vector<Carrier> reuse_by_column(const View& view, const Labels& labels) {
  return by_column(view.candidates,
                   [&](std::size_t column) { return carrier_of(reuse_in(view, column), labels); });
}

std::vector<Carrier> counts_by_column(const View& view, const Labels& labels) {
  const CodedRows rows = view.binned().rows.thinned(view.candidates.rows, most_counted_rows);
  const std::size_t width = rows.columns.size();
  return by_column(view.candidates, [&](std::size_t column) {
    std::vector<double> evidence(view.targets);
    const Marginal own(rows, {column});
    for (const std::size_t step : evenly_spaced(0, width, partners)) {
      own.split(rows.columns[(column + step) % width]).add_to(evidence, [&](const Marginal::Cell& cell) {
        return std::log((cell.release + 0.5) / (rows.ratio() * cell.candidates + 0.5));
      });
    }
    return carrier_of(std::move(evidence), labels);
  });
}

std::vector<Carrier> closeness_by_column(const View& view, const Labels& labels, const Indices& suspects,
                                         const Indices& matched) {
  Indices picked = some_of(suspects);
  const std::size_t members = picked.size();
  std::ranges::copy(some_of(labels.side(false)), std::back_inserter(picked));
  if (members == 0 || members == picked.size() || matched.empty()) return {};
  const Frame people = take_rows(view.candidates, picked);
  const bool takes_all = matched.size() == people.width();
  const Frame narrow = takes_all ? Frame() : take_columns(view.release, matched);
  const View matching(takes_all ? people : take_columns(people, matched), people.rows,
                      takes_all ? view.release : narrow, view.parameters, view.seed);
  const Matrix<std::uint32_t>& near = matching.release_costs(Space::ranks).rows;
  const Frame matches = take_rows(
      view.release, tabulate(people.rows, [&](std::size_t row) { return std::size_t{near(row, 0)}; }));
  const Labels sides = labels.take(picked);
  const auto contrast = [&](const std::vector<double>& surprise) {
    return Carrier{
        .z = outcome_z({.values = surprise}, sides),
        .weight = mean(std::span(surprise).first(members)) - mean(std::span(surprise).subspan(members))};
  };
  Indices mismatched = first_indices(people.rows);
  std::rotate(mismatched.begin() + static_cast<std::ptrdiff_t>(members), mismatched.end() - 1,
              mismatched.end());
  const Frame with_strangers = take_rows(matches, mismatched);
  return by_column(people, [&](std::size_t column) {
    const Carrier beyond_others = contrast(surprises(people, matches, column));
    // Among few columns, anybody finds a match in the most telling one. There it is enough that the suspects
    // do no worse than the non-members, and better than strangers.
    const bool is_matched_by_all = contains(matched, column) && beyond_others.z > no_worse_z;
    return is_matched_by_all ? contrast(surprises(people, with_strangers, column)) : beyond_others;
  });
}

std::vector<std::string> clear_carriers(std::vector<Carrier> carriers) {
  if (carriers.empty()) return {};
  const double needed = normal_quantile(1 - false_naming_rate / static_cast<double>(carriers.size()));
  std::erase_if(carriers, [&](const Carrier& carrier) { return carrier.z < needed; });
  std::ranges::stable_sort(carriers, std::greater(), &Carrier::weight);
  std::vector<std::string> names;
  for (const Carrier& carrier : carriers) {
    if (carrier.weight >= least_weight * carriers.front().weight) names.push_back(carrier.column);
  }
  return names;
}

}  // namespace synthwatch
