#include "generators/synthesise.hpp"

#include "base/parallel.hpp"
#include "generators/seeded.hpp"
#include "stats/summaries.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

/// Draws outputs from the seeds of one table, a batch at a time.
class ReleaseBuilder {
 public:
  ReleaseBuilder(const Frame& real, const GeneratorOptions& options, std::uint64_t seed)
      : real_(real),
        options_(options),
        generator_(fit_generator(real, options)),
        random_(seed, "seeds"),
        release_{take_rows(real, {})} {
    if (options.drop_outliers) find_outliers();
    if (options.method != Method::simulant) return;
    real_hashes_ = row_hashes(real);
    std::ranges::sort(real_hashes_);
  }

  /// Adds `wanted` outputs of the given rows, or one try for each.
  void add(Indices rows, std::optional<std::size_t> wanted) {
    constexpr int most_batches = 200;
    if (!is_outlier_.empty()) std::erase_if(rows, [&](std::size_t row) { return is_outlier_[row]; });
    if (rows.empty() || wanted == 0U) return;
    const Seeds seeds = generator_->seeds(rows);
    const std::size_t start = release_.seeds.size();
    const std::size_t goal = start + wanted.value_or(rows.size());
    for (int batch = 0; batch < (wanted ? most_batches : 1) && release_.seeds.size() < goal; ++batch) {
      const Indices picks = pick_seeds(rows.size(), goal - release_.seeds.size());
      keep(draw_all(seeds, picks), gather(rows, picks));
      if (release_.seeds.size() == start && picks.size() >= 1000) return;
    }
  }

  /// Each batch is in random order already, but several must be mixed.
  LinkedRelease finish() {
    if (batches_ <= 1) return std::move(release_);
    const Indices order = random_.sample(release_.seeds.size());
    return {take_rows(release_.rows, order), gather(release_.seeds, order)};
  }

 private:
  void find_outliers() {
    const Neighbours found = generator_->nearest_in_table(1);
    const std::vector<double> distances(found.values.values().begin(), found.values.values().end());
    const double limit = quantile(distances, 0.95);
    is_outlier_ = tabulate(distances.size(), [&](std::size_t row) { return distances[row] > limit; });
  }

  Indices pick_seeds(std::size_t seeds, std::size_t count) {
    if (options_.with_replacement) return tabulate(count, [&](std::size_t) { return random_.below(seeds); });
    Indices picks = random_.sample(seeds, count % seeds);
    for (std::size_t i = 0; picks.size() < count; ++i) picks.push_back(i % seeds);
    random_.shuffle(picks);
    return picks;
  }

  Frame draw_all(const Seeds& seeds, const Indices& picks) {
    Frame drawn{.rows = picks.size()};
    for (const Series& series : real_.columns)
      drawn.columns.push_back({series.field, std::vector<double>(drawn.rows)});
    const std::uint64_t key = random_();
    parallel_blocks(drawn.rows, 1024, [&](std::size_t begin, std::size_t end) {
      Random random(key, "outputs", begin);
      std::vector<double> cells(drawn.width());
      for (std::size_t row = begin; row < end; ++row) {
        generator_->draw(seeds[picks[row]], random, cells);
        for (std::size_t column = 0; column < cells.size(); ++column) drawn(row, column) = cells[column];
      }
    });
    return drawn;
  }

  void keep(Frame drawn, Indices seeds) {
    if (!real_hashes_.empty()) {
      const std::vector<std::uint64_t> hashes = row_hashes(drawn);
      const Indices novel = indices_where(drawn.rows, [&](std::size_t row) {
        return !std::ranges::binary_search(real_hashes_, hashes[row]);
      });
      drawn = take_rows(drawn, novel);
      seeds = gather(seeds, novel);
    }
    release_.rows = batches_++ == 0 ? std::move(drawn) : stack_rows(release_.rows, drawn);
    release_.seeds.insert(release_.seeds.end(), seeds.begin(), seeds.end());
  }

  const Frame& real_;
  const GeneratorOptions& options_;
  std::unique_ptr<SeededGenerator> generator_;
  Random random_;
  LinkedRelease release_;
  std::size_t batches_ = 0;
  std::vector<bool> is_outlier_;
  /// Sorted. Empty unless copies of real rows are to be deleted.
  std::vector<std::uint64_t> real_hashes_;
};

}  // namespace

LinkedRelease synthesise_linked(const Frame& real, const GeneratorOptions& options, std::uint64_t seed,
                                std::optional<std::size_t> rows) {
  ReleaseBuilder builder(real, options, seed);
  builder.add(first_indices(real.rows), rows);
  return builder.finish();
}

LinkedRelease synthesise_to_balance(const Frame& real, const GeneratorOptions& options, std::uint64_t seed) {
  ReleaseBuilder builder(real, options, seed);
  const auto classes =
      rows_by_class(real.columns[find_column(real, options.within, spelled(classes_option()))]);
  std::size_t largest = 0;
  for (const auto& [key, rows] : classes) largest = std::max(largest, rows.size());
  for (const auto& [key, rows] : classes) builder.add(rows, largest - rows.size());
  return builder.finish();
}

Frame synthesise(const Frame& real, const GeneratorOptions& options, std::uint64_t seed) {
  return synthesise_linked(real, options, seed).rows;
}

}  // namespace synthwatch
