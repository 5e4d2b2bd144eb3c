#include "attacks/membership/combined.hpp"

#include <cmath>

#include "attacks/membership/attacks.hpp"
#include "attacks/membership/models/models.hpp"
#include "learn/logistic.hpp"
#include "learn/out_of_fold.hpp"
#include "learn/trees.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Each model then learns from four fifths of the labels.
constexpr std::size_t combining_folds = 5;
/// The trees see so many of a target's own cells, and of the clues that weigh most in the linear model. More
/// would slow them, and they could not learn from them all. A small table gets a share of both.
constexpr std::size_t most_own_columns = 40;
constexpr std::size_t most_tree_clues = 24;
/// Trees need many rows of the rarer side before they beat the linear model. With so many, both count alike.
constexpr double rows_for_equal_trust = 2000;
/// The trees are boosted for longer as they count for more. They start from the linear model, so a few rounds
/// do.
constexpr double fewest_rounds = 10;
constexpr double most_rounds = 38;

/// The weight of the trees' corrections, where a model learns from so many members and non-members.
double trust_in_trees(const Labels& labels) {
  const std::size_t rarer = std::min(labels.side(true).size(), labels.side(false).size());
  const double rows = static_cast<double>(rarer * (combining_folds - 1)) / combining_folds;
  return rows / (rows + rows_for_equal_trust);
}

std::size_t columns_for_trees(std::size_t most, double trust) {
  return static_cast<std::size_t>(std::ceil(static_cast<double>(most) * std::min(2 * trust, 1.0)));
}

/// Small steps on half of the columns, and leaves of 20 rows or more, since most clues are weak and alike.
/// Only a large table can fill deep trees and fine bins.
TreeOptions stacking_trees(double trust, std::uint64_t seed) {
  const bool is_large = trust >= 0.5;
  return {.rounds = static_cast<int>(std::lerp(fewest_rounds, most_rounds, trust)),
          .depth = is_large ? 5 : 3,
          .learning_rate = 0.12,
          .column_share = 0.5,
          .leaf_weight = 5,
          .ridge = 5,
          .bins = is_large ? 64 : 32,
          .seed = seed};
}

/// What tells the trees when a clue can be trusted: how crowded the target's surroundings are, its own cells,
/// and how they differ from the nearest release row's.
std::vector<Scores> context_of(const View& view, std::size_t own_columns) {
  std::vector<Scores> context;
  const auto add = [&](const auto& of_target) {
    context.push_back(tabulate(view.targets, [&](std::size_t i) { return double{of_target(i)}; }));
  };
  for (const Space space : {Space::standard, Space::ranks}) {
    const Matrix<float>& real = view.candidate_costs(space).values;
    const Matrix<float>& synthetic = view.release_costs(space).values;
    add([&](std::size_t i) { return real(i, 0); });
    add([&](std::size_t i) { return real.row(i).back(); });
    add([&](std::size_t i) { return real.row(i).back() - synthetic.row(i).back(); });
  }
  const Matrix<float>& cells = view.standard_targets().cells;
  const Matrix<float>& release = view.standard().release.cells;
  const Matrix<std::uint32_t>& near = view.nearest_release().rows;
  for (std::size_t column = 0; column < std::min(cells.columns(), own_columns); ++column) {
    add([&](std::size_t i) { return cells(i, column); });
    add([&](std::size_t i) { return std::abs(cells(i, column) - release(near(i, 0), column)); });
  }
  return context;
}

/// Each row holds the normal scores of the clues, then the context, then the raw gap.
class Stack {
 public:
  Stack(std::size_t clues, double trust, std::uint64_t seed) : clues_(clues), trust_(trust), seed_(seed) {}

  std::vector<double> operator()(const Matrix<float>& known, std::span<const float> is_member,
                                 const Matrix<float>& judged) const {
    const Logistic linear = Logistic::favouring_few(known.first_columns(clues_), is_member);
    const TreeInput lessons = tree_input(known, linear);
    const TreeInput questions = tree_input(judged, linear);
    std::vector<double> scores =
        Trees(lessons.features, is_member, stacking_trees(trust_, seed_), {}, lessons.odds)
            .predict(questions.features, questions.odds);

    // Neither model can learn from one copy, so a gap beyond every known non-member's counts by itself.
    const std::size_t raw_gap = known.columns() - 1;
    float widest = 0;
    for (std::size_t row = 0; row < known.rows(); ++row)
      widest = std::max(widest, is_member[row] == 0 ? known(row, raw_gap) : 0);
    for (std::size_t row = 0; row < judged.rows(); ++row) {
      scores[row] = std::lerp(double{questions.odds[row]}, scores[row], trust_) +
                    std::max(0.0F, judged(row, raw_gap) - widest);
    }
    return scores;
  }

 private:
  struct TreeInput {
    /// The linear model's weightiest clues, all that follows the clues, and last its log odds.
    Matrix<float> features;
    std::vector<float> odds;
  };

  [[nodiscard]] TreeInput tree_input(const Matrix<float>& rows, const Logistic& linear) const {
    const std::vector<double> odds = linear.log_odds(rows.first_columns(clues_));
    Indices columns = linear.weightiest(columns_for_trees(most_tree_clues, trust_));
    for (std::size_t column = clues_; column < rows.columns(); ++column) columns.push_back(column);
    TreeInput input{{rows.rows(), columns.size() + 1}, {odds.begin(), odds.end()}};
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      for (std::size_t i = 0; i < columns.size(); ++i) input.features(row, i) = rows(row, columns[i]);
      input.features.row(row).back() = input.odds[row];
    }
    return input;
  }

  std::size_t clues_;
  double trust_;
  std::uint64_t seed_;
};

}  // namespace

Scores combined(const View& view, std::vector<Scores> attacks, const Labels& labels) {
  std::vector<Scores> columns = std::move(attacks);
  std::ranges::move(marginal_clues(view), std::back_inserter(columns));
  std::array<std::vector<Scores>, all_spaces.size()> by_space;
  parallel_for(
      all_spaces.size(), [&](std::size_t i) { by_space[i] = neighbour_clues(view, all_spaces[i]); },
      "gathering clues");
  for (std::vector<Scores>& clues : by_space) std::ranges::move(clues, std::back_inserter(columns));
  const std::size_t clues = columns.size();
  parallel_for(clues, [&](std::size_t i) { columns[i] = normal_scores(columns[i]); });
  const double trust = trust_in_trees(labels);
  std::ranges::move(context_of(view, columns_for_trees(most_own_columns, trust)),
                    std::back_inserter(columns));
  columns.push_back(gap_in(view, Space::standard));
  return out_of_fold(from_columns<float>(columns), labels, combining_folds, Stack(clues, trust, view.seed),
                     "combining the attacks");
}

}  // namespace synthwatch
