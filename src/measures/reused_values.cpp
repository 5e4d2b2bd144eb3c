#include "measures/reused_values.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "base/parallel.hpp"
#include "measures/borrowed_rows.hpp"
#include "measures/value_tally.hpp"
#include "stats/intervals.hpp"
#include "stats/standouts.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// A generator that favours the commonest region meets real values more often than a real row does, but not
/// at this many times the odds.
constexpr double honest_odds = 3;
/// A value is rare if at most this many real people hold it.
constexpr std::uint32_t most_rare_holders = 3;
/// A column is fine-grained if two people share its value less often than this.
constexpr double most_fine_collision = 0.05;
/// A combination can show a handful of people if chance brings back no more than this many.
constexpr double most_chance_matches = 10;
/// Each combination costs a sort of all rows and a share of the error rate. Those of the finest columns come
/// first, and large tables get as many as this budget of rows allows.
constexpr std::size_t most_combined_columns = 16;
constexpr std::size_t most_combinations = 120;
constexpr std::size_t fewest_combinations = 6;
constexpr std::size_t combination_budget = 4'000'000;

struct ReuseRate {
  double p_value = 1;
  /// Of the values that come back, the share that chance does not explain: the lower limit.
  double unexplained = 0;
  /// The share that chance brings back.
  double chance = 1;
};

/// Whether a column is largely made of the values of some `tested` people. Of the release's values that the
/// `other` real people lack, the tested ones hold some. The control is the values that one of the others
/// holds alone, which are just as new to the rest of them. Numbers are compared with equally round ones.
template <class Tested, class Other>
ReuseRate reuse_rate(const ValueTally& tally, double tested_share, double other_share, const Tested& tested,
                     const Other& other) {
  struct Counts {
    double trials = 0;
    double hits = 0;
  };
  std::array<Counts, roundness_grades> released{};
  std::array<Counts, roundness_grades> control{};
  for (const Holding& value : tally.values) {
    if (other(value) > 1 || (other(value) == 0 && !value.in_release)) continue;
    Counts& counts = (other(value) == 0 ? released : control)[value.roundness];
    counts.trials += 1;
    counts.hits += tested(value) > 0 ? 1 : 0;
  }
  Counts all;
  double expected = 0;
  for (std::size_t grade = 0; grade < roundness_grades; ++grade) {
    all = {all.trials + released[grade].trials, all.hits + released[grade].hits};
    expected += released[grade].trials * (control[grade].hits + 1) / (control[grade].trials + 1);
  }
  if (all.trials == 0) return {};
  const double on_grid = tally.crowding * tested_share / (1 - tally.crowding * other_share);
  const double chance = std::min(1.0, std::max(expected / all.trials, on_grid));
  if (all.hits <= chance * all.trials) return {.chance = chance};
  const double honest = honest_odds * chance / (1 + (honest_odds - 1) * chance);
  const double rate = wilson(all.hits / all.trials, all.trials).low;
  return {binomial_tail(all.hits, all.trials, honest), std::max(0.0, (rate - chance) / (1 - chance) / rate),
          chance};
}

/// The highest chance, over all frequencies of a value, that it is one suspect's own and in an independent
/// release, given that it is rare and in some table. Its holders in each table are Poisson.
double highest_chance_of_return(double suspect_share, double size_ratio) {
  double highest = 0;
  // The mean number of real holders, from 0.001 to 20 in steps of a tenth.
  for (int step = 0; step < 105; ++step) {
    const double holders = 0.001 * std::pow(1.1, step);
    const double is_rare = 1 + holders + holders * holders / 2 + holders * holders * holders / 6;
    const double is_absent = std::exp(-size_ratio * holders);
    highest = std::max(highest, suspect_share * holders * (1 - is_absent) / (is_rare - is_absent));
  }
  return highest;
}
static_assert(most_rare_holders == 3, "`is_rare` has a term for each number of holders");

/// The tests of one column, or of one combination.
struct ColumnReturns {
  /// A row for each training person whose own value is in the release.
  Indices rows;
  /// How many of them chance does not explain.
  std::size_t people = 0;
  /// Whether there are enough rare values for the tests to say anything.
  bool is_testable = false;
  /// That a few own values come back, of the members and of any real people.
  double p_few = 1;
  double p_few_of_anyone = 1;
  ReuseRate of_members;
  ReuseRate of_holdout;
};

Indices one_row_each(const Indices& rows, const ValueCounter& counter) {
  std::set<std::size_t> persons;
  Indices kept;
  for (const std::size_t row : rows) {
    if (persons.insert(counter.person_of(row)).second) kept.push_back(row);
  }
  return kept;
}

ColumnReturns returns_of(const ValueTally& tally, const ValueCounter& counter) {
  Indices rows;
  std::size_t from_holdout = 0;
  std::size_t held_by_two = 0;
  double rare = 0;
  double released = 0;
  for (const Holding& value : tally.values) {
    const std::uint32_t holders = value.members() + value.holdout;
    rare += holders <= most_rare_holders ? 1 : 0;
    released += value.in_release ? 1 : 0;
    held_by_two += holders == 2 ? 1 : 0;
    if (holders != 1 || !value.in_release) continue;
    if (value.holdout == 0) rows.push_back(value.train_row);
    from_holdout += value.holdout;
  }
  const double ratio = counter.size_ratio();
  // For each value that two real people hold, chance brings back at most 2 * ratio that one holds (Good and
  // Turing). That is weak where few values are rare, and there the share that came back tells more.
  const auto odds_of = [&](double share) { return 2 * ratio * share / (1 + 2 * ratio * (1 - share)); };
  const auto p_of_returns = [&](std::size_t suspects, std::size_t others, double share) {
    const auto hits = static_cast<double>(suspects);
    if (hits <= honest_odds * tally.crowding * share * std::min(released, rare)) return 1.0;
    const double by_pairs = p_of_excess(suspects, others + held_by_two, odds_of(share));
    const double highest = highest_chance_of_return(share, ratio);
    return std::min(by_pairs, hits > 2 * highest * rare ? binomial_tail(hits, rare, highest) : 1);
  };
  const double share = counter.member_share();
  ColumnReturns returns{.rows = one_row_each(rows, counter), .is_testable = rare >= 4};
  const auto member_rate = static_cast<double>(returns.rows.size()) / share;
  // What meets the holdout a third as often is chance, unless the generator has seen the holdout too.
  if (from_holdout > 0 && honest_odds * static_cast<double>(from_holdout) / (1 - share) > member_rate) {
    returns.p_few_of_anyone = p_of_returns(returns.rows.size() + from_holdout, 0, 1);
  } else {
    returns.p_few = p_of_returns(returns.rows.size(), from_holdout, share);
  }
  returns.of_members = reuse_rate(
      tally, share / 2, share / 2, [](const Holding& value) { return value.halves[0]; },
      [](const Holding& value) { return value.halves[1]; });
  returns.of_holdout = reuse_rate(
      tally, 1 - share, share, [](const Holding& value) { return value.holdout; },
      [](const Holding& value) { return value.members(); });
  const double by_chance = odds_of(share) * static_cast<double>(from_holdout + held_by_two);
  const auto people = static_cast<double>(returns.rows.size());
  returns.people = std::llround(
      std::max({0.0, people - by_chance, people * std::min(1.0, returns.of_members.unexplained)}));
  return returns;
}

ColumnOrigins origins_of(const ValueTally& tally, double chance) {
  const auto of_rows = [&](const std::vector<std::uint32_t>& places, std::uint32_t own) {
    return tabulate(places.size(), [&](std::size_t row) {
      if (places[row] == no_value || tally.values[places[row]].members() > own)
        return CellOrigin::training_table;
      return tally.values[places[row]].holdout > 0 ? CellOrigin::holdout_alone : CellOrigin::nowhere;
    });
  };
  return {chance, of_rows(tally.of_train_rows, 1), of_rows(tally.of_release_rows, 0)};
}

Proof proof_of(const ColumnReturns& returns, double tests) {
  return proof_at(tests * std::min(returns.p_few, returns.of_members.p_value));
}

bool shows_holdout(const ColumnReturns& returns, double tests) {
  return proof_at(tests * std::min(returns.p_few_of_anyone, returns.of_holdout.p_value)) == Proof::clear;
}

/// The chance that two real people have the same value.
double collision_chance(const ValueTally& tally) {
  double people = 0;
  double pairs = 1;
  for (const Holding& value : tally.values) {
    const double holders = value.members() + value.holdout;
    people += holders;
    pairs += holders * (holders - 1);
  }
  return people < 2 ? 1 : pairs / (people * (people - 1));
}

/// The pairs of fine-grained columns that single people out, then the triples that do and hold no such pair.
std::vector<Indices> telling_combinations(const std::vector<double>& collisions, std::size_t train_rows,
                                          std::size_t release_rows) {
  Indices fine = ascending_order(collisions);
  std::erase_if(fine, [&](std::size_t column) { return collisions[column] > most_fine_collision; });
  fine.resize(std::min(fine.size(), most_combined_columns));
  const auto is_telling = [&](const Indices& columns) {
    double matches = static_cast<double>(train_rows) * static_cast<double>(release_rows);
    for (const std::size_t column : columns) matches *= collisions[column];
    return matches <= most_chance_matches;
  };
  std::vector<Indices> combinations;
  std::vector<Indices> triples;
  for (std::size_t last = 1; last < fine.size(); ++last) {
    for (std::size_t first = 0; first < last; ++first) {
      if (const Indices pair{fine[first], fine[last]}; is_telling(pair)) combinations.push_back(pair);
      for (std::size_t middle = first + 1; middle < last; ++middle) {
        const Indices triple{fine[first], fine[middle], fine[last]};
        if (!is_telling({fine[first], fine[middle]}) && is_telling(triple)) triples.push_back(triple);
      }
    }
  }
  combinations.insert(combinations.end(), triples.begin(), triples.end());
  const std::size_t affordable =
      std::clamp(combination_budget / (train_rows + release_rows), fewest_combinations, most_combinations);
  combinations.resize(std::min(combinations.size(), affordable));
  return combinations;
}

/// Tests the combinations at one error rate for all, and keeps in `reused` the strongest so far.
void test_combinations(const std::vector<Indices>& combinations, const ValueCounter& counter,
                       ReusedValues& reused) {
  std::vector<ColumnReturns> returns(combinations.size());
  std::vector<std::vector<std::string>> names(combinations.size());
  parallel_for(combinations.size(), [&](std::size_t i) {
    const ValueTally tally = counter.tally(combinations[i]);
    returns[i] = returns_of(tally, counter);
    names[i] = tally.columns;
  });
  const auto tests = static_cast<double>(combinations.size());
  for (std::size_t i = 0; i < combinations.size(); ++i) {
    const Proof proof = proof_of(returns[i], tests);
    if (proof != Proof::none && returns[i].people > 0 &&
        std::pair(proof, returns[i].people) >
            std::pair(reused.combinations.proof, reused.combination_people)) {
      reused.combinations = {proof, returns[i].rows, names[i]};
      reused.combination_people = returns[i].people;
    }
    if (reused.holdout_columns.empty() && shows_holdout(returns[i], tests)) reused.holdout_columns = names[i];
  }
}

}  // namespace

ReusedValues find_reused_values(const TypedTable& train, const TypedTable& release, const TypedTable* holdout,
                                const Indices& known, bool tries_combinations) {
  if (release.features.rows == 0) return {};
  const Frame& features = train.features;
  const ValueCounter counter(train, release, holdout);
  std::vector<ColumnReturns> columns(features.width());
  std::vector<ColumnOrigins> origins(holdout == nullptr ? 0 : columns.size());
  std::vector<double> collisions(columns.size());
  parallel_for(columns.size(), [&](std::size_t column) {
    const ValueTally tally = counter.tally({column});
    columns[column] = returns_of(tally, counter);
    collisions[column] = collision_chance(tally);
    if (holdout != nullptr) origins[column] = origins_of(tally, columns[column].of_holdout.chance);
  });

  // Labels and numbers each divide an error rate, so that many measurements do not drown one rare diagnosis.
  const auto tests_like = [&](std::size_t column) {
    return std::max(1.0, static_cast<double>(indices_where(columns.size(), [&](std::size_t other) {
                                               return columns[other].is_testable &&
                                                      features.field(other).is_discrete() ==
                                                          features.field(column).is_discrete();
                                             }).size()));
  };
  const auto proofs = tabulate(
      columns.size(), [&](std::size_t column) { return proof_of(columns[column], tests_like(column)); });
  const auto minus_people = tabulate(
      columns.size(), [&](std::size_t column) { return -static_cast<double>(columns[column].people); });

  ReusedValues reused;
  for (const Proof proof : proofs) reused.values.proof = std::max(reused.values.proof, proof);
  for (const std::size_t column : ascending_order(minus_people)) {
    const std::string& name = features.field(column).name;
    if (shows_holdout(columns[column], tests_like(column))) reused.holdout_columns.push_back(name);
    if (proofs[column] == Proof::none || proofs[column] != reused.values.proof) continue;
    reused.people = std::max(reused.people, columns[column].people);
    reused.values.columns.push_back(name);
    reused.values.rows.insert(reused.values.rows.end(), columns[column].rows.begin(),
                              columns[column].rows.end());
  }
  reused.values.rows = one_row_each(reused.values.rows, counter);
  if (reused.people == 0) reused.values = {};

  reused.has_holdout_values = proof_at(p_of_borrowed_rows(origins)) == Proof::clear;

  if (tries_combinations && std::max(reused.values.proof, reused.combinations.proof) != Proof::clear)
    test_combinations(telling_combinations(collisions, features.rows, release.features.rows), counter,
                      reused);
  if (known.size() >= 2) test_combinations({known}, counter, reused);
  reused.has_holdout_values = reused.has_holdout_values || !reused.holdout_columns.empty();
  return reused;
}

}  // namespace synthwatch
