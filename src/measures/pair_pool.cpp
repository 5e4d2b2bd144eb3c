#include "measures/pair_pool.hpp"

#include <algorithm>
#include <cmath>

#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

double cell_gap(double a, double b, bool is_ordered) {
  if (same_cell(a, b)) return 0;
  return is_ordered && !is_missing(a) && !is_missing(b) ? std::abs(a - b) : HUGE_VAL;
}

/// The mean of -ln(the share of real cells that are as near to the real row's as the release row's is). It is
/// at most 1 for unrelated rows.
double column_closeness(const PairPool& pool, std::span<const ClosePair> suspects, std::size_t column) {
  constexpr std::size_t most_pairs = 50;
  constexpr std::size_t most_cells = 500;
  const bool is_ordered =
      pool.real.field(column).kind == FieldKind::number || pool.real.field(column).kind == FieldKind::code;
  const std::size_t cells = std::min(most_cells, pool.real.rows);
  return mean(tabulate(std::min(most_pairs, suspects.size()), [&](std::size_t i) {
    const double own = pool.real(suspects[i].row, column);
    const double gap = cell_gap(own, pool.release(suspects[i].partner, column), is_ordered);
    double as_near = 1;
    for (std::size_t j = 0; j < cells; ++j)
      as_near += cell_gap(own, pool.real(j * pool.real.rows / cells, column), is_ordered) <= gap ? 1 : 0;
    return std::log(static_cast<double>(cells + 1) / as_near);
  }));
}

}  // namespace

Lineup PairPool::line_up(std::span<const ClosePair> pairs, Suspects suspects) const {
  const auto count = [](std::span<const std::size_t> numbers) { return std::ranges::max(numbers) + 1; };
  const std::size_t real_people = count(persons);
  const std::size_t release_people = count(release_persons);
  // A release row is another person's nearest as often as a real row is, in proportion to the tables' sizes.
  // Two real people make one pair, so there are half as many of those.
  const double size_ratio = std::max(static_cast<double>(release.rows) / static_cast<double>(real.rows),
                                     static_cast<double>(release_people) / static_cast<double>(real_people));
  const double of_members = member_share() * size_ratio;
  const double of_holdout = size_ratio - of_members;
  Lineup lineup{.odds = suspects == Suspects::members
                            ? of_members / (0.5 + of_holdout)
                            : (suspects == Suspects::holdout ? of_holdout : size_ratio) / 0.5};

  std::vector<bool> has_real_partner(real_people);
  std::vector<bool> has_release_partner(real_people);
  std::vector<bool> is_partner(release_people);
  for (const ClosePair& pair : pairs) {
    const bool is_member = pair.row < train_rows;
    if (pair.in_release && is_member && suspects == Suspects::holdout) continue;
    auto is_taken = (pair.in_release ? has_release_partner : has_real_partner)[persons[pair.row]];
    auto partner_is_taken =
        pair.in_release ? is_partner[release_persons[pair.partner]] : has_real_partner[persons[pair.partner]];
    if (is_taken || partner_is_taken) continue;
    is_taken = partner_is_taken = true;
    (pair.in_release && (is_member || suspects != Suspects::members) ? lineup.suspects : lineup.controls)
        .push_back(pair);
  }
  return lineup;
}

Indices PairPool::unequal_columns(const ClosePair& pair) const {
  const Frame& other = pair.in_release ? release : real;
  return indices_where(real.width(), [&](std::size_t column) {
    return !same_cell(real(pair.row, column), other(pair.partner, column));
  });
}

Handful PairPool::handful_of(std::span<const ClosePair> suspects, Proof proof) const {
  constexpr double telling_closeness = 1.5;
  if (proof == Proof::none) return {};
  Handful handful{proof, tabulate(suspects.size(), [&](std::size_t i) { return suspects[i].row; })};
  const auto minus_closeness =
      tabulate(real.width(), [&](std::size_t column) { return -column_closeness(*this, suspects, column); });
  const double level = std::min(telling_closeness, -std::ranges::min(minus_closeness) / 2);
  for (const std::size_t column : ascending_order(minus_closeness)) {
    if (-minus_closeness[column] >= level) handful.columns.push_back(real.field(column).name);
  }
  return handful;
}

std::vector<double> leads_of(std::span<const ClosePair> pairs) {
  return tabulate(pairs.size(), [&](std::size_t i) { return pairs[i].lead; });
}

}  // namespace synthwatch
