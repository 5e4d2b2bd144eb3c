#include "generators/aim/rounds.hpp"

#include <cmath>
#include <numbers>

#include "base/parallel.hpp"

namespace synthwatch {
namespace {

/// At first the budget is cut into so many measurements for each column. They grow once they teach too
/// little.
constexpr double measurements_per_column = 3;
/// Of a measurement's cost, this share pays for choosing it.
constexpr double choosing_share = 0.1;
/// The most cells that the model gains, which bounds the time and memory of a fit.
constexpr double most_model_cells = 100'000;
constexpr double most_marginal_cells = 20'000;
/// A round of a wide table weighs a random sample of so many marginals...
constexpr std::size_t most_candidates = 4000;
/// ...and measures one for every so many columns, so that the number of rounds does not grow with the width.
constexpr std::size_t columns_per_choice = 12;
/// The steps of the fit after each round, and after the last.
constexpr std::size_t steps_in_a_round = 30;
constexpr std::size_t last_steps = 300;
/// A marginal that no clique holds is estimated from a sample of the model: so many times the table's rows,
/// within these limits.
constexpr double sample_factor = 2;
constexpr double fewest_sampled = 500;
constexpr double most_sampled = 50'000;
/// Scores are whole numbers of this part of a row, so that no rounding can add to their sensitivity.
constexpr std::int64_t score_units = 16;
/// The mean size of Gaussian noise, in standard deviations: sqrt(2 / pi).
constexpr double mean_noise = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;

struct Candidate {
  Indices columns;
  /// The real marginal, once it has been needed. It is private.
  std::vector<std::uint32_t> counts;
};

/// Every set of one or two of the columns and, if they are few enough, of three.
std::vector<Candidate> all_candidates(const Indices& columns) {
  const std::size_t count = columns.size();
  const bool has_triples = count * count * count / 6 <= most_candidates;
  std::vector<Candidate> candidates;
  for (const std::size_t column : columns) candidates.push_back({{column}});
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = i + 1; j < count; ++j) {
      candidates.push_back({{columns[i], columns[j]}});
      for (std::size_t k = j + 1; has_triples && k < count; ++k)
        candidates.push_back({{columns[i], columns[j], columns[k]}});
    }
  }
  return candidates;
}

/// Real counts reach nothing but `score` and the accountant. Every other decision rests on noisy ones.
class AimRounds {
 public:
  AimRounds(const BinnedTable& real, std::vector<Measurement> measurements, RowEstimate& size,
            Accountant& accountant)
      : real_(real),
        measurements_(std::move(measurements)),
        size_(size),
        accountant_(accountant),
        random_(accountant.public_seed(), "aim rounds"),
        model_(real.sizes),
        varied_(indices_where(real.sizes.size(), [&](std::size_t i) { return real.sizes[i] > 1; })),
        candidates_(all_candidates(varied_)) {}

  GraphicalModel run() && {
    for (const Measurement& measurement : measurements_) lean_towards(model_, measurement, size_.rows());
    fit_model(model_, measurements_, size_.rows(), steps_in_a_round);
    const std::size_t choices = 1 + varied_.size() / columns_per_choice;
    double rho = accountant_.left() * static_cast<double>(choices) /
                 (measurements_per_column * static_cast<double>(varied_.size()));
    for (bool is_last = varied_.empty(); !is_last;) {
      is_last = accountant_.left() < 2 * rho;
      if (is_last) rho = accountant_.left();
      // Half the noise costs four times as much.
      if (!play_round(choices, rho / static_cast<double>(choices))) rho *= 4;
    }
    fit_model(model_, measurements_, size_.rows(), last_steps);
    return std::move(model_);
  }

 private:
  /// Whether the measurements moved the model by more than their noise alone would.
  bool play_round(std::size_t choices, double rho_each) {
    const double measuring_rho = (1 - choosing_share) * rho_each;
    const double noise = noise_for(measuring_rho);
    Indices open = worth_weighing(noise);
    std::vector<std::int64_t> scores = score_all(open, noise);
    std::vector<std::pair<Indices, std::vector<double>>> before;
    std::vector<bool> is_taken(real_.sizes.size());
    for (std::size_t choice = 0; choice < choices; ++choice) {
      const Candidate& chosen = candidates_[open[choose(open, scores, is_taken, choosing_share * rho_each)]];
      for (const std::size_t column : chosen.columns) is_taken[column] = true;
      model_.connect(chosen.columns);
      before.emplace_back(chosen.columns, model_.marginal(model_.place(chosen.columns)));
      Measurement measurement{chosen.columns,
                              accountant_.measure(count_rows(real_, chosen.columns), measuring_rho), noise};
      size_.add(measurement.counts, noise);
      lean_towards(model_, measurement, size_.rows());
      add_measurement(measurements_, std::move(measurement));
    }
    fit_model(model_, measurements_, size_.rows(), steps_in_a_round);
    double surplus = 0;
    for (const auto& [columns, former] : before) {
      const std::vector<double> now = model_.marginal(model_.place(columns));
      for (std::size_t cell = 0; cell < now.size(); ++cell)
        surplus += size_.rows() * std::abs(now[cell] - former[cell]) - mean_noise * noise;
    }
    return surplus > 0;
  }

  /// Single columns, and the larger marginals that this noise would not drown.
  Indices worth_weighing(double noise) {
    const double most_cells = std::min(most_marginal_cells, size_.rows() / (mean_noise * noise));
    const Indices larger = indices_where(candidates_.size(), [&](std::size_t i) {
      return i >= varied_.size() && cells_of(candidates_[i].columns, real_.sizes) <= most_cells;
    });
    Indices open = first_indices(varied_.size());
    for (const std::size_t i : random_.sample(larger.size(), most_candidates)) open.push_back(larger[i]);
    return open;
  }

  std::vector<std::int64_t> score_all(const Indices& open, double noise) {
    const BinnedTable sample = model_.sample(
        static_cast<std::size_t>(std::clamp(sample_factor * size_.rows(), fewest_sampled, most_sampled)),
        random_);
    std::vector<std::int64_t> scores(open.size());
    constexpr std::size_t block = 64;
    parallel_blocks(open.size(), block, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) scores[i] = score(candidates_[open[i]], sample, noise);
    });
    return scores;
  }

  /// How much nearer to the real marginal a measurement would be than the model is, times its number of
  /// columns. One row moves one real count by 1, and so the score by at most `score_units` for each column.
  std::int64_t score(Candidate& candidate, const BinnedTable& sample, double noise) const {
    const bool is_exact = model_.clique_with(candidate.columns).has_value();
    std::vector<double> weights;
    if (is_exact) {
      weights = model_.marginal(model_.place(candidate.columns));
    } else {
      const std::vector<std::uint32_t> sampled = count_rows(sample, candidate.columns);
      weights.assign(sampled.begin(), sampled.end());
    }
    const double rows_per_weight = size_.rows() / (is_exact ? 1 : static_cast<double>(sample.rows()));
    if (candidate.counts.empty()) candidate.counts = count_rows(real_, candidate.columns);
    std::int64_t error = 0;
    double spread = 0;
    for (std::size_t cell = 0; cell < weights.size(); ++cell) {
      const double expected = rows_per_weight * weights[cell];
      error +=
          std::abs(score_units * candidate.counts[cell] - static_cast<std::int64_t>(score_units * expected));
      // The sample's own noise is no fault of the model.
      spread += is_exact ? noise : std::sqrt(noise * noise + rows_per_weight * expected);
    }
    // Marginals that are only sampled now and then would fill the memory.
    if (candidates_.size() > most_candidates) candidate.counts = std::vector<std::uint32_t>();
    return std::ssize(candidate.columns) *
           (error - static_cast<std::int64_t>(score_units * mean_noise * spread));
  }

  /// The scores do not know of this round's earlier choices, so their columns are left alone. The model's
  /// allowance grows with the budget spent, which keeps room for what later rounds find.
  std::size_t choose(const Indices& open, std::span<const std::int64_t> scores,
                     const std::vector<bool>& is_taken, double rho) {
    const double allowance =
        most_model_cells * (1 - accountant_.left() / accountant_.budget()) +
        static_cast<double>(std::accumulate(real_.sizes.begin(), real_.sizes.end(), std::size_t{0}));
    std::int64_t most_columns = 1;
    for (const std::size_t i : open)
      most_columns = std::max(most_columns, std::ssize(candidates_[i].columns));
    return accountant_.choose(scores, score_units * most_columns, rho, [&](std::size_t i) {
      const Indices& columns = candidates_[open[i]].columns;
      return std::ranges::none_of(columns, [&](std::size_t column) { return is_taken[column]; }) &&
             (model_.clique_with(columns) || model_.cells_with(columns) <= allowance);
    });
  }

  const BinnedTable& real_;
  std::vector<Measurement> measurements_;
  RowEstimate& size_;
  Accountant& accountant_;
  Random random_;
  GraphicalModel model_;
  /// The columns with more than one bin. The candidates start with one for each.
  Indices varied_;
  std::vector<Candidate> candidates_;
};

}  // namespace

void RowEstimate::add(std::span<const double> counts, double noise) {
  const double precision = 1 / (static_cast<double>(counts.size()) * noise * noise);
  weighted_sum_ += precision * std::accumulate(counts.begin(), counts.end(), 0.0);
  precision_ += precision;
}

GraphicalModel learn_model(const BinnedTable& real, std::vector<Measurement> measurements, RowEstimate& size,
                           Accountant& accountant) {
  return AimRounds(real, std::move(measurements), size, accountant).run();
}

}  // namespace synthwatch
