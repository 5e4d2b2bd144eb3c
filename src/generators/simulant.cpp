#include <numbers>

#include "generators/seeded.hpp"
#include "space/avatar_space.hpp"
#include "space/mixed_space.hpp"
#include "space/standardiser.hpp"
#include "stats/intervals.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summaries.hpp"
#include "table/dataset.hpp"

namespace synthwatch {
namespace {

/// Categories count as their level numbers, and missing values as the mean.
Matrix<double> column_correlations(const Frame& real) {
  Matrix<float> standardised(real.rows, real.width());
  for (std::size_t column = 0; column < real.width(); ++column) {
    const std::vector<double> values = without_missing(real.columns[column]);
    const double centre = mean(values);
    const double spread = standard_deviation(values);
    for (std::size_t row = 0; row < real.rows && std::isnormal(spread); ++row) {
      if (!is_missing(real(row, column)))
        standardised(row, column) = to_cell((real(row, column) - centre) / spread);
    }
  }
  const Matrix<double> covariance = moments(standardised).covariance;
  Matrix<double> correlations(real.width(), real.width());
  for (std::size_t i = 0; i < real.width(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double scale = std::sqrt(covariance(i, i) * covariance(j, j));
      if (scale > 0) correlations(i, j) = std::clamp(covariance(i, j) / scale, -1.0, 1.0);
    }
  }
  return correlations;
}

/// The sets of columns that share a donor. Every column is in one.
std::vector<Indices> donor_groups(const Frame& real, const GeneratorOptions& options) {
  Indices labels = first_indices(real.width());
  const auto join = [&](std::size_t a, std::size_t b) {
    const std::size_t kept = labels[a];
    const std::size_t merged = labels[b];
    if (kept != merged) std::ranges::replace(labels, merged, kept);
  };
  const Matrix<double> correlations = column_correlations(real);
  for (std::size_t i = 0; i < real.width(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (std::abs(correlations(i, j)) > options.correlation) join(j, i);
    }
  }
  for (const std::vector<std::string>& names : options.groups) {
    for (const std::string& name : names)
      join(find_column(real, names[0], spelled("group"_option)),
           find_column(real, name, spelled("group"_option)));
  }
  std::vector<Indices> groups(real.width());
  for (std::size_t column = 0; column < real.width(); ++column) groups[labels[column]].push_back(column);
  std::erase_if(groups, [](const Indices& group) { return group.empty(); });
  return groups;
}

class Simulant final : public SeededGenerator {
 public:
  /// The seed is one of the k donors.
  Simulant(const Frame& real, const GeneratorOptions& options)
      : SeededGenerator(real, options, neighbour_count(options) - 1),
        space_(real, options.components.value_or(default_components(real))),
        noise_(options.noise) {
    points_ = space_.basis_points();
    for (Indices& group : donor_groups(real, options)) {
      const std::vector<double> values = without_missing(real.columns[group[0]]);
      if (group.size() > 1 || real.field(group[0]).is_discrete() || values.empty() || noise_ == 0) {
        copied_groups_.push_back(std::move(group));
      } else {
        const double lowest = std::ranges::min(values);
        const bool is_moment = real.field(group[0]).notation != Notation::plain;
        noisy_columns_.push_back({group[0], lowest, std::ranges::max(values), is_moment ? lowest : 0});
      }
    }
  }

  [[nodiscard]] Points embed(const Frame& frame) const override { return space_(frame); }

  void draw(const Seed& seed, Random& random, std::span<double> row) const override {
    const std::size_t donors = seed.neighbours.size() + 1;
    for (const Indices& group : copied_groups_) {
      const std::span<const double> cells = donor(seed, random.below(donors));
      for (const std::size_t column : group) row[column] = cells[column];
    }
    for (const auto& [column, lowest, highest, origin] : noisy_columns_) {
      const double cell = donor(seed, random.below(donors))[column];
      const double noisy = rounded(origin + (cell - origin) * (1 + noise_ * random.normal()), column);
      row[column] = is_missing(cell) ? missing : std::clamp(noisy, lowest, highest);
    }
  }

  /// A product over the groups of columns, each a mixture over the donors.
  [[nodiscard]] std::vector<double> log_likelihoods(const Seed& seed, const Matrix<double>& outputs,
                                                    const Indices& rows) const override {
    const auto donors =
        tabulate(seed.neighbours.size() + 1, [&](std::size_t place) { return donor(seed, place); });
    const auto count = static_cast<double>(donors.size());
    return tabulate(rows.size(), [&](std::size_t i) {
      const std::span<const double> output = outputs.row(rows[i]);
      double log = 0;
      for (const Indices& group : copied_groups_) {
        const auto matches = std::ranges::count_if(donors, [&](std::span<const double> cells) {
          return std::ranges::all_of(group, [&](std::size_t j) { return same_cell(cells[j], output[j]); });
        });
        log += std::log(static_cast<double>(matches) / count + stray_chance / 10);
      }
      for (const NoisyColumn& noisy : noisy_columns_) {
        double sum = 0;
        for (const std::span<const double> cells : donors)
          sum += noisy_density(noisy, cells[noisy.column], output[noisy.column]);
        log += std::log(sum / count + stray_chance);
      }
      return log;
    });
  }

 private:
  struct NoisyColumn {
    std::size_t column;
    double lowest;
    double highest;
    /// What the noise multiplies is counted from here. A date has no zero, so it is the earliest.
    double origin;
  };

  /// For each standard deviation of the column. At either end of its range, the chance of being clipped
  /// there.
  [[nodiscard]] double noisy_density(const NoisyColumn& noisy, double source, double output) const {
    if (is_missing(source) || is_missing(output)) return same_cell(source, output) ? 1 : 0;
    const double unit = spreads_[noisy.column];
    const double blur = std::max(step(noisy.column) / 3, 1e-6 * unit);
    const double spread = std::max(std::abs(noise_ * (source - noisy.origin)), blur);
    const double z = (output - source) / spread;
    if (!(std::abs(z) < 6)) return 0;
    if (output <= noisy.lowest || output >= noisy.highest) return normal_tail(std::abs(z) - blur / spread);
    return std::exp(-z * z / 2) * unit / (spread * std::sqrt(2 * std::numbers::pi));
  }

  [[nodiscard]] std::span<const double> donor(const Seed& seed, std::size_t place) const {
    return place == 0 ? seed.cells : cells_.row(seed.neighbours[place - 1]);
  }

  AvatarSpace space_;
  double noise_;
  std::vector<Indices> copied_groups_;
  std::vector<NoisyColumn> noisy_columns_;
};

}  // namespace

std::unique_ptr<SeededGenerator> fit_simulant(const Frame& real, const GeneratorOptions& options) {
  return std::make_unique<Simulant>(real, options);
}

}  // namespace synthwatch
