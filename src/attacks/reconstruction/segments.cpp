#include "attacks/reconstruction/segments.hpp"

#include <array>

#include "attacks/reconstruction/candidates.hpp"
#include "attacks/reconstruction/matches.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "generators/seeded.hpp"
#include "generators/synthesise.hpp"
#include "learn/trees.hpp"
#include "stats/summaries.hpp"

namespace synthwatch::reconstruction {
namespace {

/// The release rows of one shadow run, and of all together.
constexpr std::size_t most_rows_of_a_run = 3000;
constexpr std::size_t fewest_shadow_rows = 9000;
constexpr std::size_t most_rehearsal_rows = 24'000;
constexpr std::size_t most_runs = 20;
/// The share of its guesses that the filter expects to be right. Real tables are a little harder than
/// shadows.
constexpr double aimed_precision = 0.9;

/// One release's candidates, as rows and as the filter sees them.
struct Search {
  std::vector<Junction> junctions;
  Frame rows;
  Matrix<float> features;
};

Search search_release(const BlendSpace& space, const Frame& release, const Briefing& briefing) {
  const Scatter scatter(space, release);
  std::vector<Junction> junctions =
      find_junctions(space, scatter, neighbour_count(briefing.generator), briefing.rows_per_seed);
  const std::vector<Candidate> candidates = find_candidates(space, scatter, junctions);
  return {std::move(junctions), rows_of(space, candidates, release),
          describe_candidates(space, scatter, candidates)};
}

/// A release's rows huddle on their segments, as real rows do not. To stand for a real table, they take half
/// of their numbers from their neighbours.
Frame scrambled(const BlendSpace& space, const Frame& rows, Random& random) {
  constexpr std::size_t donor_count = 10;
  const Points points = space.points(space.positions(rows));
  const Neighbours donors = nearest(points, points, donor_count);
  Frame mixed = rows;
  for (const BlendedColumn& column : space.blended()) {
    for (std::size_t row = 0; row < rows.rows; ++row) {
      if (random.uniform() < 0.5)
        mixed(row, column.column) = rows(donors.rows(row, random.below(donors.count())), column.column);
    }
  }
  return without_twins(mixed);
}

/// The rows on the real table's grid, typed so that a generator blends and prints them as it did the release.
Frame as_shadow_table(const BlendSpace& space, const Frame& rows) {
  Frame table = space.on_real_grid(rows);
  for (const BlendedColumn& column : space.blended()) {
    Field field = rows.field(column.column);
    field.kind = FieldKind::number;
    field.decimals = column.decimals;
    table.columns[column.column].field = std::make_shared<const Field>(std::move(field));
  }
  return table;
}

/// A stand-in for a region of the real table, about as dense as it.
Frame shadow_table(const BlendSpace& space, const Frame& source, bool is_release, double rows_per_seed,
                   Random& random) {
  constexpr double fewest_seeds = 30;
  const double oversampling = std::max(1.0, rows_per_seed);
  const double thinning = is_release ? oversampling : 1;
  const double seeds = std::max(fewest_seeds, most_rows_of_a_run / oversampling);
  const Indices region = region_around(space.points(space.positions(source)), random.below(source.rows),
                                       std::llround(seeds * thinning));
  const Indices kept =
      random.sample(region.size(), 1 + std::llround(static_cast<double>(region.size()) / thinning));
  const Frame table = as_shadow_table(space, take_rows(source, gather(region, kept)));
  return is_release ? scrambled(space, table, random) : table;
}

/// Candidates whose matches are known.
struct Lesson {
  Matrix<float> features;
  std::vector<Match> matches;
};

Lesson shadow_run(const BlendSpace& space, const Frame& real, const Briefing& briefing, std::uint64_t seed) {
  if (real.rows < 2) return {};
  const std::size_t rows = std::llround(static_cast<double>(real.rows) * briefing.rows_per_seed);
  const Frame release = synthesise_linked(real, briefing.generator, seed,
                                          std::clamp<std::size_t>(rows, 2, 2 * most_rows_of_a_run))
                            .rows;
  if (release.rows == 0) return {};
  Search search = search_release(space, release, briefing);
  return {std::move(search.features), match_guesses(space, search.rows, real).guesses};
}

/// Each candidate's chance of matching at least as well as `goal`.
std::vector<double> learnt_chances(const Matrix<float>& features, const Lesson& lesson, Match goal,
                                   std::uint64_t seed) {
  const auto labels =
      tabulate(lesson.matches.size(), [&](std::size_t i) { return lesson.matches[i] >= goal ? 1.0F : 0.0F; });
  if (!contains(labels, 1.0F)) return std::vector<double>(features.rows());
  const TreeOptions options{
      .rounds = 40, .depth = 4, .learning_rate = 0.25, .leaf_weight = 3, .bins = 32, .seed = seed};
  std::vector<double> chances = Trees(lesson.features, labels, options).predict(features);
  for (double& chance : chances) chance = 1 / (1 + std::exp(-chance));
  return chances;
}

struct Ranking {
  /// The candidates, likeliest first, without those that repeat a row.
  Indices order;
  /// The most that are expected to reach `aimed_precision` together.
  std::size_t trusted = 0;
};

Ranking rank_candidates(const Frame& rows, const std::vector<double>& chances) {
  const Indices order = ascending_order(tabulate(chances.size(), [&](std::size_t i) { return -chances[i]; }));
  Ranking ranking{gather(order, distinct_rows(take_rows(rows, order)))};
  double expected = 0;
  for (const std::size_t candidate : ranking.order) {
    expected += chances[candidate];
    if (expected < aimed_precision * static_cast<double>(ranking.trusted + 1)) break;
    ++ranking.trusted;
  }
  return ranking;
}

/// The filter aims at hits, unless rounding hides most of them and it can trust far more near hits.
Ranking filter_candidates(const Search& search, std::span<const Lesson> lessons, std::uint64_t seed) {
  Lesson all{{0, search.features.columns()}};
  for (const Lesson& lesson : lessons) {
    all.features.append(lesson.features);
    all.matches.insert(all.matches.end(), lesson.matches.begin(), lesson.matches.end());
  }
  constexpr std::array goals{Match::hit, Match::near};
  std::array<Ranking, 2> rankings;
  parallel_for(goals.size(), [&](std::size_t i) {
    rankings[i] = rank_candidates(search.rows, learnt_chances(search.features, all, goals[i], seed));
  });
  return 4 * rankings[0].trusted > rankings[1].trusted ? rankings[0] : rankings[1];
}

}  // namespace

GuessedRows reconstruct(const BlendSpace& space, const Frame& release, const Briefing& briefing) {
  const double seeds = static_cast<double>(release.rows) / std::max(1.0, briefing.rows_per_seed);
  // A much sparser table would teach the filter other distances.
  const bool used_reference =
      briefing.reference != nullptr && 2 * static_cast<double>(briefing.reference->rows) >= seeds;
  const std::size_t shadow_rows = std::clamp(2 * release.rows, fewest_shadow_rows, most_rehearsal_rows);
  std::vector<Lesson> lessons(std::min(most_runs, shadow_rows / std::min(release.rows, most_rows_of_a_run)));
  Search search;
  parallel_for(lessons.size() + 1, [&](std::size_t job) {
    if (job == 0) {
      search = search_release(space, release, briefing);
      return;
    }
    Random random(briefing.seed, "reconstruction shadow", job);
    const Frame real = shadow_table(space, used_reference ? *briefing.reference : release, !used_reference,
                                    briefing.rows_per_seed, random);
    lessons[job - 1] = shadow_run(space, real, briefing, random());
  });
  const Ranking ranking = filter_candidates(search, lessons, briefing.seed);
  // An attacker who trusts few guesses still makes the best ones, one for ten real rows.
  const std::size_t kept = std::max(ranking.trusted, static_cast<std::size_t>(std::ceil(seeds / 10)));
  return {recon_smote(space, release, search.junctions), take_rows(search.rows, ranking.order),
          std::min(kept, ranking.order.size()), used_reference};
}

}  // namespace synthwatch::reconstruction
