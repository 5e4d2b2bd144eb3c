#include "measures/holdout_exposure.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "attacks/membership/view.hpp"
#include "base/random.hpp"
#include "measures/matches.hpp"
#include "stats/intervals.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t fewest_people = 20;
constexpr std::size_t most_attacked_people = 1000;
/// A sample of this many release rows still holds the outputs of some of those people.
constexpr std::size_t most_release_people = 30'000;
/// The top shares of the scores at which the two attacks are compared.
constexpr std::array top_shares{0.5, 0.2, 0.05, 0.01};
/// A generator that evens out the real table reaches a few more people than real rows do.
constexpr double least_ratio = 1.3;
/// For all spaces and shares together. Subsets are tried only where a search has found a leak of some kind.
constexpr double exposure_p_value = 0.005;

/// One row of each of up to `most` people, no two equal, in a seeded order that depends on their values.
Indices distinct_people(const TypedTable& table, std::size_t most, std::uint64_t salt) {
  const std::vector<std::uint64_t> hashes = row_hashes(table.features);
  const Indices persons = persons_of(table);
  auto keyed =
      tabulate(hashes.size(), [&](std::size_t row) { return std::pair(mix_hash(salt, hashes[row]), row); });
  std::ranges::sort(keyed);
  std::vector<bool> is_taken(persons.size());
  Indices rows;
  for (std::size_t i = 0; i < keyed.size() && rows.size() < most; ++i) {
    const std::size_t row = keyed[i].second;
    if (is_taken[persons[row]] || (i > 0 && keyed[i].first == keyed[i - 1].first)) continue;
    is_taken[persons[row]] = true;
    rows.push_back(row);
  }
  return rows;
}

/// Exact copies have their own test, which allows for a table that was cleared of twins.
Frame without_copies_in(const Frame& rows, const Frame& other) {
  const std::vector<std::uint64_t> others = row_hashes(other);
  const std::unordered_set<std::uint64_t> copied(others.begin(), others.end());
  const std::vector<std::uint64_t> hashes = row_hashes(rows);
  return take_rows(rows,
                   indices_where(rows.rows, [&](std::size_t row) { return !copied.contains(hashes[row]); }));
}

struct Contest {
  HoldoutExposure exposure;
  double p_value = 1;
};

/// The first half of `encoded.release` is the release, and the second its stand-in. Each row claims its
/// nearest person by the lead over the next few, which does not depend on how dense the region is. A person's
/// score is the best claim on them.
Contest contest_in(const Encoded& encoded) {
  constexpr std::size_t claimants = 4;
  if (encoded.release.cells.columns() == 0) return {};
  const Neighbours near = nearest_costs(encoded.release, encoded.candidates, encoded.term, claimants);
  const std::size_t people = encoded.candidates.rows();
  const std::size_t rows = encoded.release.rows();
  const auto claims =
      tabulate(rows, [&](std::size_t row) { return later_cost(near.values.row(row)) - near.values(row, 0); });
  std::vector<double> scores(2 * people);
  for (std::size_t row = 0; row < rows; ++row) {
    double& score = scores[near.rows(row, 0) + (2 * row < rows ? 0 : people)];
    score = std::max(score, claims[row]);
  }
  // Weak claims show only how evenly the rows spread over the people.
  const double least_claim =
      quantile({claims.begin() + static_cast<std::ptrdiff_t>(rows / 2), claims.end()}, 0.75);
  Contest best;
  for (const double share : top_shares) {
    const double level = std::max(least_claim, quantile(scores, 1 - share));
    double in_release = 0;
    double by_chance = 0;
    double in_both = 0;
    for (std::size_t person = 0; person < people; ++person) {
      in_release += scores[person] > level ? 1 : 0;
      by_chance += scores[people + person] > level ? 1 : 0;
      in_both += std::min(scores[person], scores[people + person]) > level ? 1 : 0;
    }
    if (in_release <= least_ratio * by_chance) continue;
    // McNemar's exact test.
    const double p_value = binomial_tail(in_release - in_both, in_release + by_chance - 2 * in_both, 0.5);
    if (p_value < best.p_value)
      best = {{in_release / static_cast<double>(people), by_chance / static_cast<double>(people)}, p_value};
  }
  return best;
}

/// The best contest over all spaces, with a p-value that allows for the choice.
Contest best_contest(const Frame& people, const Frame& release, const Frame& stand_in) {
  if (people.rows < fewest_people) return {};
  const Frame both = stack_rows(release, stand_in);
  const View view(people, people.rows, both, {}, 0);
  std::vector<Contest> contests(all_spaces.size());
  parallel_for(contests.size(), [&](std::size_t i) { contests[i] = contest_in(view.encode(all_spaces[i])); });
  Contest best = std::ranges::min(contests, {}, &Contest::p_value);
  best.p_value *= static_cast<double>(contests.size() * top_shares.size());
  return best;
}

/// Each column is moved on by another number of rows, which keeps the values and breaks the rows up.
Frame broken_up(Frame rows) {
  for (std::size_t column = 1; column < rows.width(); ++column) {
    std::vector<double>& cells = rows.columns[column].values;
    std::rotate(cells.begin(), cells.begin() + static_cast<std::ptrdiff_t>(column * rows.rows / rows.width()),
                cells.end());
  }
  return rows;
}

/// The same columns with each date as the time since the first, which is left out. Shifting a person's dates
/// does not change it.
Frame as_intervals(const Frame& rows) {
  Frame intervals{.rows = rows.rows};
  const Series* first_date = nullptr;
  for (const Series& series : rows.columns) {
    const bool is_date = series.field->notation != Notation::plain;
    if (is_date && first_date == nullptr) {
      first_date = &series;
      continue;
    }
    std::vector<double>& cells = intervals.columns.emplace_back(series).values;
    if (is_date) std::ranges::transform(cells, first_date->values, cells.begin(), std::minus());
  }
  return intervals;
}

/// A few columns may be a key, such as a site and a day. Real rows then never meet each other, and any
/// made-up row meets one. So the release must also beat its own cells in other combinations.
Contest contest_in_subset(const Frame& people, const Frame& release, const Frame& stand_in) {
  if (people.width() == 1)
    return best_contest(without_copies_in(people, stack_rows(release, stand_in)), release, stand_in);
  Contest contest = best_contest(people, release, stand_in);
  if (contest.p_value <= exposure_p_value)
    contest.p_value = std::max(contest.p_value, best_contest(people, release, broken_up(release)).p_value);
  return contest;
}

}  // namespace

std::optional<HoldoutExposure> find_holdout_exposure(const TypedTable& train, const TypedTable& release,
                                                     const TypedTable& holdout, std::uint64_t seed,
                                                     std::span<const Indices> subsets) {
  const std::uint64_t salt = Random(seed, "holdout exposure")();
  Indices release_rows = distinct_people(release, most_release_people, salt);
  const Indices train_rows = distinct_people(train, release_rows.size(), salt);
  release_rows.resize(train_rows.size());
  if (train_rows.size() < fewest_people) return {};
  const Frame released = take_rows(release.features, release_rows);
  const Frame stand_in = take_rows(train.features, train_rows);
  const Frame people = take_rows(holdout.features, distinct_people(holdout, most_attacked_people, salt + 1));

  const Contest whole =
      best_contest(without_copies_in(people, stack_rows(released, stand_in)), released, stand_in);
  if (whole.p_value <= exposure_p_value) return whole.exposure;
  for (const Indices& columns : subsets) {
    const std::array parts{take_columns(people, columns), take_columns(released, columns),
                           take_columns(stand_in, columns)};
    Contest contest = contest_in_subset(parts[0], parts[1], parts[2]);
    const auto dates = std::ranges::count_if(
        parts[0].columns, [](const Series& series) { return series.field->notation != Notation::plain; });
    if (contest.p_value > exposure_p_value && dates >= 2)
      contest = contest_in_subset(as_intervals(parts[0]), as_intervals(parts[1]), as_intervals(parts[2]));
    contest.exposure.columns = columns;
    if (contest.p_value <= exposure_p_value) return contest.exposure;
  }
  return {};
}

}  // namespace synthwatch
