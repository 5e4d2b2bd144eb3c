// An attacker who holds one real row must take its neighbours from the release, so the likelihoods that he
// simulates are only rough. How far to trust them beside plain distances depends on the generator, on k and
// on the table. He can find that out: he runs the generator on the release itself, where he knows the links,
// and learns there what a true link looks like.

#include "attacks/linkage/posterior.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "attacks/linkage/simulation.hpp"
#include "base/parallel.hpp"
#include "generators/synthesise.hpp"
#include "learn/trees.hpp"
#include "space/famd.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// A row's output is sought among its nearest release rows: this many in the generator's space...
constexpr std::size_t nearby_for_generator = 48;
/// ...and this many in each of the two plain ones.
constexpr std::size_t nearby_by_distance = 12;
/// A candidate stays if some measure ranks it this high. The rest are seldom right and cost time.
constexpr std::size_t shortlist_rank = 6;
/// The distance to this neighbour stands for the release's density around a candidate.
constexpr std::size_t density_neighbour = 5;

/// The attacker learns from about this many links, made in at most this many runs on at most this many rows.
constexpr std::size_t practice_links = 2000;
constexpr std::size_t most_practice_runs = 4;
constexpr std::size_t most_practice_rows = 10'000;

/// A known row's candidate outputs, and a row of features for each.
struct Shortlist {
  Indices outputs;
  Matrix<float> features;
};

/// The known rows and the release in one space.
struct Placed {
  Points known;
  Points release;
};

using Measure = std::vector<double>;

double log_of_square(float square) {
  return std::log(square + 1e-9);
}

/// Each candidate's lead over the best of the others. Only the best has a positive one.
Measure leads(const Measure& measure) {
  const Indices order = ascending_order(measure);
  return tabulate(measure.size(), [&](std::size_t i) {
    const bool is_best = i == order.back() && order.size() > 1;
    return measure[i] - measure[order[order.size() - (is_best ? 2 : 1)]];
  });
}

/// How far each candidate stands above the mean of the best few, as many as a shortlist takes.
Measure margins(Measure measure) {
  Measure best = measure;
  std::ranges::sort(best, std::greater());
  const double level = mean(std::span(best).first(std::min(shortlist_rank, best.size())));
  for (double& value : measure) value -= level;
  return measure;
}

/// Minus each candidate's distance from the known row; then on a log scale, relative to the candidate's own
/// distance from its nearest and its fifth nearest rival.
std::array<Measure, 3> closeness_measures(const Placed& placed, std::size_t row, const Indices& outputs) {
  const Points candidates = placed.release.take(outputs);
  const Neighbours to_known = nearest(candidates, placed.known.take(Indices{row}), 1);
  const Neighbours to_rivals = nearest_others(candidates, density_neighbour);
  std::array<Measure, 3> measures;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const double closeness = -log_of_square(to_known.values(i, 0));
    measures[0].push_back(-std::sqrt(to_known.values(i, 0)));
    measures[1].push_back(closeness + log_of_square(to_rivals.values.row(i).front()));
    measures[2].push_back(closeness + log_of_square(to_rivals.values.row(i).back()));
  }
  return measures;
}

/// For each candidate, the sum of -ln(share of the release that has the cell) over the cells that it shares
/// with the known row.
Measure shared_rarity(std::span<const double> known, const Matrix<double>& release,
                      const Matrix<double>& rarities, const Indices& outputs) {
  return tabulate(outputs.size(), [&](std::size_t i) {
    double sum = 0;
    for (std::size_t column = 0; column < known.size(); ++column)
      sum += same_cell(known[column], release(outputs[i], column)) ? rarities(outputs[i], column) : 0;
    return sum;
  });
}

Matrix<double> cell_rarities(const Frame& frame) {
  Matrix<double> rarities(frame.rows, frame.width());
  for (std::size_t column = 0; column < frame.width(); ++column) {
    for_each_tie(with_missing_lowest(frame.columns[column]), [&](std::span<const std::size_t> rows, double) {
      const double rarity = std::log(static_cast<double>(frame.rows) / static_cast<double>(rows.size()));
      for (const std::size_t row : rows) rarities(row, column) = rarity;
    });
  }
  return rarities;
}

/// `ranking` holds measures that are higher for a likelier output, and `context` whatever else may help.
Shortlist shortlist_of(const Indices& outputs, const std::vector<Measure>& ranking,
                       std::vector<Measure> context) {
  std::vector<bool> stays(outputs.size());
  for (const Measure& measure : ranking) {
    const Indices order = ascending_order(measure);
    for (const std::size_t i : std::span(order).last(std::min(shortlist_rank, order.size()))) stays[i] = true;
    context.push_back(measure);
    context.push_back(leads(measure));
    context.push_back(margins(measure));
  }
  const Indices kept = indices_where(outputs.size(), [&](std::size_t i) { return stays[i]; });
  return {gather(outputs, kept), from_columns<float>(context).take(kept)};
}

std::vector<Shortlist> shortlists(const Frame& known, const Frame& release, const GeneratorOptions& options,
                                  std::uint64_t seed) {
  const auto generator = fit_generator(release, options);
  const Seeds seeds = generator->outside_seeds(known);
  const MixedSpace space(release);
  const Famd projection(release, options.components.value_or(default_components(release)));
  const Placed mixed{space(known), space(release)};
  const Placed latent{projection(known), projection(release)};
  const std::array lists{nearest(generator->embed(known), generator->points(), nearby_for_generator),
                         nearest(mixed.known, mixed.release, nearby_by_distance),
                         nearest(latent.known, latent.release, nearby_by_distance)};
  const Matrix<double> cells = cells_by_row(release);
  const Matrix<double> rarities = cell_rarities(release);
  std::vector<Shortlist> found(known.rows);
  parallel_for(known.rows, [&](std::size_t row) {
    Indices outputs;
    for (const Neighbours& list : lists) {
      for (const std::size_t output : list.rows.row(row)) {
        if (!contains(outputs, output)) outputs.push_back(output);
      }
    }
    Random random(seed, "restricted", row);
    std::vector<Measure> ranking{simulated_log_densities(*generator, options.method, seeds[row], space,
                                                         mixed.release.take(outputs), random),
                                 generator->log_likelihoods(seeds[row], cells, outputs),
                                 shared_rarity(seeds[row].cells, cells, rarities, outputs)};
    std::vector<Measure> context;
    for (const Placed* placed : {&mixed, &latent}) {
      const std::array<Measure, 3> measures = closeness_measures(*placed, row, outputs);
      ranking.push_back(measures[0]);
      context.insert(context.end(), {measures[1], measures[2], leads(measures[2])});
    }
    found[row] = shortlist_of(outputs, ranking, std::move(context));
  });
  return found;
}

/// Trees that give the log odds of a candidate's being the output, from links that the attacker made himself.
/// None if the generator makes too little of the release.
std::optional<Trees> practise(const Frame& release, const GeneratorOptions& options, std::uint64_t seed) {
  Random random(seed, "practice links");
  const Frame real = take_rows(release, random.sample(release.rows, most_practice_rows));
  const std::size_t runs = std::clamp<std::size_t>(practice_links / real.rows, 1, most_practice_runs);
  Matrix<float> features;
  std::vector<float> is_link;
  for (std::size_t run = 0; run < runs; ++run) {
    const LinkedRelease made = synthesise_linked(real, options, random());
    if (made.rows.rows < 2) continue;
    const Indices seeds = gather(made.seeds, random.sample(made.seeds.size(), practice_links));
    const std::vector<Shortlist> lists = shortlists(take_rows(real, seeds), made.rows, options, random());
    for (std::size_t i = 0; i < lists.size(); ++i) {
      if (is_link.empty()) features = {0, lists[i].features.columns()};
      features.append(lists[i].features);
      for (const std::size_t output : lists[i].outputs) is_link.push_back(made.seeds[output] == seeds[i]);
    }
  }
  if (is_link.empty()) return {};
  return Trees(features, is_link,
               {.rounds = 40,
                .depth = 3,
                .column_share = 0.3,
                .leaf_weight = 10,
                .ridge = 10,
                .bins = 128,
                .seed = seed});
}

}  // namespace

std::vector<LinkGuess> most_probable_outputs(const Frame& known, const Frame& release,
                                             const GeneratorOptions& options, std::uint64_t seed) {
  if (known.rows == 0) return {};
  const std::optional<Trees> model = practise(release, options, seed);
  const std::vector<Shortlist> lists = shortlists(known, release, options, seed);
  Matrix<float> features(0, lists[0].features.columns());
  for (const Shortlist& list : lists) features.append(list.features);
  const std::vector<double> log_odds = model ? model->predict(features) : Measure(features.rows());
  auto next = log_odds.begin();
  return tabulate(known.rows, [&](std::size_t row) {
    const Measure odds = tabulate(lists[row].outputs.size(), [&](std::size_t) { return std::exp(*next++); });
    const auto best = std::ranges::max_element(odds);
    // The 1 stands for an output that is not on the list.
    return LinkGuess{lists[row].outputs[best - odds.begin()], row,
                     *best / std::reduce(odds.begin(), odds.end(), 1.0)};
  });
}

}  // namespace synthwatch
