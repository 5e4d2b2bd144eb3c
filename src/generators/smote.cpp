#include <numbers>

#include "generators/level_tally.hpp"
#include "generators/seeded.hpp"
#include "space/mixed_space.hpp"

namespace synthwatch {
namespace {

/// SMOTE-N's space: a level stands for the shares of the classes among the rows that have it. With two
/// classes, distances are in proportion to the value-difference metric's.
class ClassShares {
 public:
  /// Each class adds an axis for each column.
  static constexpr std::size_t most_classes = 20;

  ClassShares(const Frame& real, std::size_t class_column) : shares_(real.width()) {
    const auto classes = rows_by_class(real.columns[class_column]);
    classes_ = classes.size();
    for (std::size_t column = 0; column < real.width(); ++column) {
      std::size_t label = 0;
      for (const auto& [key, rows] : classes) {
        for (const std::size_t row : rows)
          ++shares_[column].try_emplace(cell_key(real(row, column)), classes_).first->second[label];
        ++label;
      }
      for (auto& [key, counts] : shares_[column]) {
        const float total = std::accumulate(counts.begin(), counts.end(), 0.0F);
        for (float& count : counts) count /= total;
      }
    }
  }

  Points operator()(const Frame& frame) const {
    Points points{{frame.rows, frame.width() * classes_}};
    for (std::size_t row = 0; row < frame.rows; ++row) {
      for (std::size_t column = 0; column < frame.width(); ++column) {
        const auto found = shares_[column].find(cell_key(frame(row, column)));
        if (found != shares_[column].end())
          std::ranges::copy(found->second, &points.cells(row, column * classes_));
      }
    }
    return points;
  }

 private:
  std::vector<std::map<std::uint64_t, std::vector<float>>> shares_;
  std::size_t classes_;
};

class Smote final : public SeededGenerator {
 public:
  Smote(const Frame& real, const GeneratorOptions& options)
      : SeededGenerator(real, options, neighbour_count(options)), space_(real, !options.unscaled) {
    if (number_columns_.empty() && class_column_ &&
        rows_by_class(real.columns[*class_column_]).size() <= ClassShares::most_classes) {
      class_shares_.emplace(real, *class_column_);
    }
    points_ = Smote::embed(real);
  }

  [[nodiscard]] Points embed(const Frame& frame) const override {
    return class_shares_ ? (*class_shares_)(frame) : space_(frame);
  }

  void draw(const Seed& seed, Random& random, std::span<double> row) const override {
    const std::span<const double> partner = cells_.row(seed.neighbours[random.below(seed.neighbours.size())]);
    const double share = random.uniform();
    for (const std::size_t column : number_columns_) {
      const double between = (1 - share) * seed.cells[column] + share * partner[column];
      // Where an end is missing there is no segment, and the nearer end gives the cell.
      row[column] = is_missing(between) || seed.cells[column] == partner[column]
                        ? (share < 0.5 ? seed.cells : partner)[column]
                        : rounded(between, column);
    }
    thread_local LevelTally votes;
    for (const std::size_t column : discrete_columns_) {
      vote(seed, column, votes);
      const std::size_t winners = votes.entries().size();
      row[column] = votes.entries()[winners == 1 ? 0 : random.below(winners)].level;
    }
  }

  /// A mixture of the k segments, times the chance of each vote.
  [[nodiscard]] std::vector<double> log_likelihoods(const Seed& seed, const Matrix<double>& outputs,
                                                    const Indices& rows) const override {
    const auto precisions = tabulate(cells_.columns(), [&](std::size_t column) {
      return 1 / std::max(step(column) / 3, 1e-5 * spreads_[column]);
    });
    std::vector<double> on_segments(seed.neighbours.size());
    std::vector<double> logs = tabulate(rows.size(), [&](std::size_t i) {
      std::ranges::transform(seed.neighbours, on_segments.begin(), [&](std::uint32_t partner) {
        return log_on_segment(seed.cells, cells_.row(partner), outputs.row(rows[i]), precisions);
      });
      const double best = std::ranges::max(on_segments);
      double sum = 0;
      for (const double log : on_segments) sum += log > best - 10 ? std::exp(log - best) : 0;
      return best + std::log(sum / static_cast<double>(on_segments.size()));
    });
    LevelTally votes;
    for (const std::size_t column : discrete_columns_) {
      vote(seed, column, votes);
      const double log_winner = -std::log(static_cast<double>(votes.entries().size()));
      for (std::size_t i = 0; i < rows.size(); ++i)
        logs[i] += votes.weight_of(outputs(rows[i], column)) > 0 ? log_winner : std::log(stray_chance);
    }
    return logs;
  }

 private:
  /// Uniform along the segment. Across it, Student's t at the scale of the rounding, whose heavy tails leave
  /// the nearest segment the likeliest when none fits.
  [[nodiscard]] double log_on_segment(std::span<const double> start, std::span<const double> end,
                                      std::span<const double> output,
                                      const std::vector<double>& precisions) const {
    constexpr double freedom = 4;
    double squared_length = 0;
    double along = 0;
    double squared_offset = 0;
    double strays = 0;
    for (const std::size_t column : number_columns_) {
      const double direction = (end[column] - start[column]) * precisions[column];
      const double offset = (output[column] - start[column]) * precisions[column];
      if (std::isfinite(direction * offset)) {
        squared_length += direction * direction;
        along += direction * offset;
        squared_offset += offset * offset;
      } else if (!same_cell(output[column], start[column]) && !same_cell(output[column], end[column])) {
        strays += 1;
      }
    }
    const double share = squared_length > 0 ? std::clamp(along / squared_length, 0.0, 1.0) : 0;
    const double miss = std::clamp(squared_offset - share * (2 * along - share * squared_length), 0.0, 1e300);
    const double power = (freedom + static_cast<double>(number_columns_.size()) - 1) / 2;
    return strays * 3 * std::log(stray_chance) - power * std::log(1 + miss / freedom) -
           std::log(1 + squared_length / (2 * std::numbers::pi)) / 2;
  }

  /// Leaves the levels that an output can have, all equally likely. As in imbalanced-learn, the seed votes
  /// only in a table without numbers, and there a tie goes to the first level.
  void vote(const Seed& seed, std::size_t column, LevelTally& votes) const {
    votes.clear();
    if (number_columns_.empty()) votes.add(seed.cells[column]);
    for (const std::uint32_t neighbour : seed.neighbours) votes.add(cells_(neighbour, column));
    votes.keep_modes();
    if (!number_columns_.empty()) return;
    double first = missing;
    for (const LevelTally::Entry& entry : votes.entries()) first = std::fmin(first, entry.level);
    votes.clear();
    votes.add(first);
  }

  MixedSpace space_;
  std::optional<ClassShares> class_shares_;
};

}  // namespace

std::unique_ptr<SeededGenerator> fit_smote(const Frame& real, const GeneratorOptions& options) {
  return std::make_unique<Smote>(real, options);
}

}  // namespace synthwatch
