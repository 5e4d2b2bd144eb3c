#include "attacks/linkage/guesses.hpp"

#include "attacks/linkage/candidates.hpp"
#include "attacks/linkage/posterior.hpp"
#include "attacks/linkage/simulation.hpp"
#include "base/parallel.hpp"
#include "space/famd.hpp"
#include "space/standardiser.hpp"

namespace synthwatch {
namespace {

/// An output's plausible seeds are its nearest real rows in each of two spaces: this many, or more if there
/// are few outputs.
constexpr std::size_t fewest_candidates = 64;
constexpr std::size_t most_link_candidates = 256;
constexpr std::size_t candidate_budget = 1'000'000;
constexpr std::size_t seeds_per_target = 5;

LinkGuesses nearest_seeds(const Points& outputs, const Points& real) {
  const Neighbours found = nearest(outputs, real, 2);
  return tabulate(outputs.rows(), [&](std::size_t i) {
    return LinkGuess{i, found.rows(i, 0),
                     std::sqrt(found.values.row(i).back()) - std::sqrt(found.values(i, 0))};
  });
}

/// The generators move an output's categories most, so the second space has the numbers alone.
std::vector<SeedScores> plausible_seeds(const Frame& real, const Frame& outputs,
                                        const SeededGenerator& generator, std::size_t count) {
  const Standardiser standardiser(real, real);
  const Points numbers = standardiser.numbers_only(real);
  const std::array lists{nearest(generator.embed(outputs), generator.points(), count),
                         numbers.cells.columns() > 0
                             ? nearest(standardiser.numbers_only(outputs), numbers, count)
                             : nearest(standardiser.one_hot(outputs), standardiser.one_hot(real), count)};
  auto scores = tabulate(real.rows, [](std::size_t row) { return SeedScores{row}; });
  for (std::size_t output = 0; output < outputs.rows; ++output) {
    for (const Neighbours& list : lists) {
      for (const std::uint32_t row : list.rows.row(output)) {
        Indices& claimed = scores[row].outputs;
        if (claimed.empty() || claimed.back() != output) claimed.push_back(output);
      }
    }
  }
  std::erase_if(scores, [](const SeedScores& seed) { return seed.outputs.empty(); });
  return scores;
}

}  // namespace

std::size_t affordable_outputs(std::size_t real_rows, std::size_t targets) {
  constexpr std::size_t fewest_outputs = 500;
  if (real_rows / seeds_per_target <= targets) return targets;
  return std::min(targets, std::max(fewest_outputs, targets * seeds_per_target / (2 * fewest_candidates)));
}

std::vector<LinkAttempt> link_by_distance(const Frame& real, const Frame& outputs, std::size_t components,
                                          std::uint64_t seed) {
  Random random(seed, "random links");
  const MixedSpace space(real);
  const Famd latent(real, components);
  return {{"random", Knowledge::real_table,
           tabulate(outputs.rows,
                    [&](std::size_t i) {
                      return LinkGuess{i, random.below(real.rows), random.uniform()};
                    }),
           true},
          {"nearest", Knowledge::real_table, nearest_seeds(space(outputs), space(real))},
          {"nearest_latent", Knowledge::real_table, nearest_seeds(latent(outputs), latent(real))}};
}

std::vector<LinkAttempt> link_by_likelihood(const Frame& real, const Frame& outputs, std::size_t release_rows,
                                            const GeneratorOptions& options, std::uint64_t seed) {
  const auto generator = fit_generator(real, options);
  const std::size_t count = std::clamp(candidate_budget / std::max(outputs.rows, real.rows),
                                       fewest_candidates, most_link_candidates);
  std::vector<SeedScores> scores = plausible_seeds(real, outputs, *generator, count);
  const Seeds seeds =
      generator->seeds(tabulate(scores.size(), [&](std::size_t i) { return scores[i].seed; }));

  const MixedSpace space(real);
  const Points points = space(outputs);
  parallel_for(scores.size(), [&](std::size_t i) {
    Random random(seed, "likelihood", scores[i].seed);
    scores[i].logs = simulated_log_densities(*generator, options.method, seeds[i], space,
                                             points.take(scores[i].outputs), random);
  });
  const LinkGuesses likeliest = likeliest_seeds(scores, outputs.rows);

  const Matrix<double> cells = cells_by_row(outputs);
  parallel_for(scores.size(), [&](std::size_t i) {
    scores[i].logs = generator->log_likelihoods(seeds[i], cells, scores[i].outputs);
  });
  const std::size_t capacity =
      options.with_replacement ? release_rows : (release_rows + real.rows - 1) / real.rows;
  return {{"likelihood", Knowledge::real_table_and_generator, likeliest},
          {"assignment", Knowledge::real_table_and_generator,
           assign_seeds(std::move(scores), outputs.rows, static_cast<double>(capacity))}};
}

std::vector<LinkAttempt> link_restricted(const Frame& real, const Indices& targets, const Frame& release,
                                         const GeneratorOptions& options, std::uint64_t seed) {
  const Frame known = take_rows(real, targets);
  std::vector<LinkGuess> guesses = most_probable_outputs(known, release, options, seed);
  for (LinkGuess& guess : guesses) guess.seed = targets[guess.seed];
  const MixedSpace space(release);
  const Points points = space(release);
  const auto nearest_outputs = [&](const Points& queries, const Points& base) {
    LinkGuesses reversed = nearest_seeds(queries, base);
    for (LinkGuess& guess : reversed) guess = {guess.seed, targets[guess.output], guess.confidence};
    return reversed;
  };
  const Famd projection(release, options.components.value_or(default_components(release)));
  return {{"restricted", Knowledge::one_row_and_generator, guesses},
          {"restricted_nearest", Knowledge::one_row, nearest_outputs(space(known), points)},
          {"restricted_nearest_latent", Knowledge::one_row,
           nearest_outputs(projection(known), projection(release))}};
}

}  // namespace synthwatch
