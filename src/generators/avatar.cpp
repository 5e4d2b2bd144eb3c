#include "generators/level_tally.hpp"
#include "generators/seeded.hpp"
#include "space/avatar_space.hpp"
#include "space/mixed_space.hpp"
#include "stats/ellipsoid.hpp"

namespace synthwatch {
namespace {

/// Avatar's 1 / d. A twin's distance is floored, so it takes nearly all the weight.
double closeness(float squared_distance) {
  return 1 / std::sqrt(std::max(squared_distance, 1e-12F));
}

/// E * 2^-rank for each neighbour, with E ~ Exp(1) and the ranks a random permutation.
void draw_luck(Random& random, std::span<double> luck) {
  double halved = 1;
  for (double& factor : luck) factor = random.exponential() * (halved /= 2);
  random.shuffle(luck);
}

class Avatar final : public SeededGenerator {
 public:
  Avatar(const Frame& real, const GeneratorOptions& options)
      : SeededGenerator(real, options, neighbour_count(options)),
        space_(real, options.components.value_or(default_components(real))),
        filled_(cells_by_row(take_columns(space_.completed_basis(), number_columns_))),
        truncates_(!options.round_integers),
        lucks_(256, neighbour_count(options)) {
    points_ = space_.basis_points();
    Random random(0, "typical luck");
    for (std::size_t i = 0; i < lucks_.rows(); ++i) draw_luck(random, lucks_.row(i));
    for (const Series& series : real.columns)
      has_missing_.push_back(std::ranges::any_of(series.values, is_missing));
  }

  [[nodiscard]] Points embed(const Frame& frame) const override { return space_(frame); }

  void draw(const Seed& seed, Random& random, std::span<double> row) const override {
    thread_local std::vector<double> weights;
    thread_local std::vector<double> offsets;
    weights.resize(seed.neighbours.size());
    draw_luck(random, weights);
    double total = 0;
    for (std::size_t i = 0; i < weights.size(); ++i)
      total += weights[i] *= closeness(seed.squared_distances[i]);

    // Offsets from one neighbour keep the mean of equal values exact, which truncation needs.
    const std::span<const double> origin = filled_.row(seed.neighbours[0]);
    offsets.assign(origin.size(), 0);
    for (std::size_t i = 1; i < weights.size(); ++i) {
      const std::span<const double> numbers = filled_.row(seed.neighbours[i]);
      const double weight = weights[i] / total;
      for (std::size_t j = 0; j < offsets.size(); ++j) offsets[j] += weight * (numbers[j] - origin[j]);
    }

    std::partial_sum(weights.begin(), weights.end(), weights.begin());
    const auto drawn_cell = [&](std::size_t column) {
      const double point = random.uniform() * total;
      std::size_t passed = 0;
      for (std::size_t i = 0; i + 1 < weights.size(); ++i) passed += weights[i] <= point ? 1 : 0;
      return cells_(seed.neighbours[passed], column);
    };
    for (const std::size_t column : discrete_columns_) row[column] = drawn_cell(column);
    for (std::size_t j = 0; j < offsets.size(); ++j) {
      const std::size_t column = number_columns_[j];
      const double blend = origin[j] + offsets[j];
      row[column] = is_truncated(column) ? std::trunc(blend) + 0.0 : rounded(blend, column);
      if (has_missing_[column] && is_missing(drawn_cell(column))) row[column] = missing;
    }
  }

  /// The numbers follow a t distribution with the blend's mean and covariance. Each level, and each missing
  /// value, has the expected weight of the neighbours that have it.
  [[nodiscard]] std::vector<double> log_likelihoods(const Seed& seed, const Matrix<double>& outputs,
                                                    const Indices& rows) const override {
    const Weights weights = expected_weights(seed);
    std::vector<double> logs = log_densities(seed, weights, outputs, rows);
    LevelTally chances;
    for (std::size_t column = 0; column < cells_.columns(); ++column) {
      const bool is_discrete = real_.field(column).is_discrete();
      if (!is_discrete && !has_missing_[column]) continue;
      const auto level = [&](double cell) { return is_discrete || is_missing(cell) ? cell : 0; };
      chances.clear();
      for (std::size_t i = 0; i < seed.neighbours.size(); ++i)
        chances.add(level(cells_(seed.neighbours[i], column)), weights.means[i]);
      for (std::size_t i = 0; i < rows.size(); ++i)
        logs[i] += std::log(chances.weight_of(level(outputs(rows[i], column))) + stray_chance);
    }
    return logs;
  }

 private:
  /// The cost of a covariance is cubic, and this many numbers already single out a neighbourhood.
  static constexpr std::size_t most_modelled_numbers = 32;

  /// The weights' covariance is taken as `dispersion` * (diag(means) - means means'), as a Dirichlet's is.
  struct Weights {
    std::vector<double> means;
    double dispersion = 0;
  };

  [[nodiscard]] Weights expected_weights(const Seed& seed) const {
    const std::size_t k = seed.neighbours.size();
    const auto pulls = tabulate(k, [&](std::size_t i) { return closeness(seed.squared_distances[i]); });
    const auto draws = static_cast<double>(lucks_.rows());
    Weights weights{std::vector<double>(k)};
    double squares = 0;
    for (std::size_t draw = 0; draw < lucks_.rows(); ++draw) {
      const std::span<const double> luck = lucks_.row(draw);
      const double scale = 1 / std::inner_product(pulls.begin(), pulls.end(), luck.begin(), 1e-300);
      for (std::size_t i = 0; i < k; ++i) {
        const double weight = pulls[i] * luck[i] * scale;
        weights.means[i] += weight / draws;
        squares += weight * weight / draws;
      }
    }
    const double fixed =
        std::inner_product(weights.means.begin(), weights.means.end(), weights.means.begin(), 0.0);
    weights.dispersion = std::max(squares - fixed, 0.0) / std::max(1 - fixed, 1e-9);
    return weights;
  }

  /// In standard deviations from the first neighbour's value.
  [[nodiscard]] double offset(const Seed& seed, std::size_t number, double value) const {
    return (value - filled_(seed.neighbours[0], number)) / spreads_[number_columns_[number]];
  }

  [[nodiscard]] Moments blend_moments(const Seed& seed, const Weights& weights, std::size_t width) const {
    Moments blend{std::vector<double>(width), {width, width}};
    std::vector<double> offsets(width);
    for (std::size_t i = 0; i < seed.neighbours.size(); ++i) {
      for (std::size_t a = 0; a < width; ++a) {
        offsets[a] = offset(seed, a, filled_(seed.neighbours[i], a));
        blend.mean[a] += weights.means[i] * offsets[a];
        for (std::size_t b = 0; b <= a; ++b)
          blend.covariance(a, b) += weights.means[i] * offsets[a] * offsets[b];
      }
    }
    for (std::size_t a = 0; a < width; ++a) {
      for (std::size_t b = 0; b <= a; ++b)
        blend.covariance(a, b) =
            weights.dispersion * (blend.covariance(a, b) - blend.mean[a] * blend.mean[b]);
      const double rounding = step(number_columns_[a]) / spreads_[number_columns_[a]];
      blend.covariance(a, a) = 1.01 * blend.covariance(a, a) + rounding * rounding / 3 + 1e-6;
    }
    return blend;
  }

  [[nodiscard]] std::vector<double> log_densities(const Seed& seed, const Weights& weights,
                                                  const Matrix<double>& outputs, const Indices& rows) const {
    constexpr double freedom = 20;
    const std::size_t width = std::min(number_columns_.size(), most_modelled_numbers);
    const Moments blend = blend_moments(seed, weights, width);
    std::map<std::uint64_t, Ellipsoid> by_missing;
    std::vector<float> point(width);
    return tabulate(rows.size(), [&](std::size_t i) {
      std::uint64_t missing_cells = 0;
      for (std::size_t a = 0; a < width; ++a) {
        const double cell = outputs(rows[i], number_columns_[a]);
        point[a] = to_cell(offset(seed, a, cell));
        missing_cells |= static_cast<std::uint64_t>(is_missing(cell)) << a;
      }
      if (!by_missing.contains(missing_cells))
        by_missing.try_emplace(missing_cells, blend,
                               indices_where(width, [&](std::size_t a) { return !std::isnan(point[a]); }));
      return by_missing.at(missing_cells).log_student(point, freedom);
    });
  }

  [[nodiscard]] bool is_truncated(std::size_t column) const { return truncates_ && step(column) == 1; }

  AvatarSpace space_;
  /// The number columns, without missing values.
  Matrix<double> filled_;
  bool truncates_;
  /// Fixed draws of the random factors, from which the likelihood takes each neighbour's expected weight.
  Matrix<double> lucks_;
  std::vector<bool> has_missing_;
};

}  // namespace

std::unique_ptr<SeededGenerator> fit_avatar(const Frame& real, const GeneratorOptions& options) {
  return std::make_unique<Avatar>(real, options);
}

}  // namespace synthwatch
