#include "measures/links.hpp"

#include <map>

#include "base/fail.hpp"
#include "base/matrix.hpp"
#include "base/random.hpp"
#include "base/wording.hpp"
#include "options/option.hpp"
#include "stats/intervals.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// Counted from 0.
Indices linked_rows(const Table& table, const char* name, std::size_t rows, const char* role) {
  const auto column = std::ranges::find(table.columns, header_key(name),
                                        [](const Column& other) { return header_key(other.name); });
  if (column == table.columns.end())
    fail("{}: there is no column '{}'; a links file has the columns synthetic_row and train_row",
         table.source, name);
  return tabulate(table.rows(), [&](std::size_t i) {
    const double number = column->numbers[i];
    if (!(number >= 1 && number <= static_cast<double>(rows) && number == std::floor(number))) {
      fail("{}: row {}, column '{}' must be a row of the {}, from 1 to {}; count the first data row as 1",
           table.source, i + 1, name, role, rows);
    }
    return static_cast<std::size_t>(number) - 1;
  });
}

Estimate hit_rate(std::span<const LinkGuess> guesses, const Links& links) {
  const auto hits = std::ranges::count_if(
      guesses, [&](const LinkGuess& guess) { return links[guess.output] == guess.seed; });
  const auto trials = static_cast<double>(guesses.size());
  return wilson(static_cast<double>(hits) / trials, trials);
}

}  // namespace

Links read_links(const Table& table, std::size_t release_rows, std::size_t train_rows) {
  const Indices outputs = linked_rows(table, "synthetic_row", release_rows, "release");
  const Indices seeds = linked_rows(table, "train_row", train_rows, "training table");
  if (outputs.empty()) fail("{}: there are no links; check that it is the right file", table.source);
  Links links(release_rows, no_link);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (links[outputs[i]] != no_link && links[outputs[i]] != seeds[i])
      fail("{}: row {} gives a release row a second seed; list each synthetic_row once", table.source, i + 1);
    links[outputs[i]] = seeds[i];
  }
  return links;
}

Links row_order_links(std::size_t release_rows, std::size_t train_rows) {
  if (release_rows != train_rows) {
    fail(
        "{}: 'row-order' needs tables of one length, but the release has {} and the training table {}; "
        "give a links file",
        "links"_option, counted(release_rows, "row"), counted(train_rows, "row"));
  }
  return first_indices(release_rows);
}

Indices linked_seeds(const Links& links) {
  Indices seeds = links;
  std::erase(seeds, no_link);
  std::ranges::sort(seeds);
  seeds.erase(std::unique(seeds.begin(), seeds.end()), seeds.end());
  return seeds;
}

LinkageAttack measure_guesses(const LinkGuesses& guesses, const Links& links) {
  LinkGuesses ranked = guesses;
  std::ranges::stable_sort(ranked, std::greater(), &LinkGuess::confidence);
  return {.rate = hit_rate(ranked, links),
          .confident_rate = hit_rate(std::span(ranked).first((ranked.size() + 9) / 10), links),
          .guesses = ranked.size()};
}

double permuted_links_p_value(std::span<const LinkGuesses> attacks, const Links& links, std::uint64_t seed) {
  constexpr std::size_t run_length = 8;
  constexpr std::size_t permutations = 1999;
  // For each run, the hits that each attack would have if its rows were rotated by each step.
  std::map<std::size_t, Matrix<std::size_t>> runs;
  for (std::size_t attack = 0; attack < attacks.size(); ++attack) {
    for (const LinkGuess& guess : attacks[attack]) {
      const std::size_t truth = links[guess.output];
      if (truth / run_length != guess.seed / run_length) continue;
      Matrix<std::size_t>& hits =
          runs.try_emplace(truth / run_length, run_length, attacks.size()).first->second;
      ++hits((guess.seed + run_length - truth) % run_length, attack);
    }
  }
  const auto most_hits = [&](const auto& next_step) {
    Indices totals(attacks.size());
    for (const auto& [run, hits] : runs)
      std::ranges::transform(totals, hits.row(next_step()), totals.begin(), std::plus());
    return std::ranges::max(totals);
  };
  const std::size_t observed = most_hits([] { return 0; });
  Random random(seed, "permuted links");
  double as_many = 1;
  for (std::size_t i = 0; i < permutations; ++i)
    as_many += most_hits([&] { return random.below(run_length); }) >= observed ? 1 : 0;
  return as_many / (permutations + 1);
}

}  // namespace synthwatch
