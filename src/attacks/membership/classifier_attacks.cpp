// The published attacks that learn to tell the release from the reference.

#include <cmath>

#include <bit>
#include "attacks/membership/attacks.hpp"
#include "base/random.hpp"
#include "learn/network.hpp"
#include "learn/trees.hpp"
#include "space/sampling.hpp"

namespace synthwatch {
namespace {

/// Of each side. Deep trees take longer than linearly, and more rows add little to these attacks.
constexpr std::size_t most_contest_rows = 5000;
/// A tree may be so many levels deeper than a balanced one. That leaves nearly every row alone in a leaf, as
/// a forest's trees do.
constexpr int spare_levels = 5;
/// Each tree sees half of the columns, but at least so many.
constexpr std::size_t fewest_tree_columns = 8;
/// The share of distinct rows in a bootstrap sample, 1 - 1/e.
constexpr double bootstrap_share = 0.632;
/// Below the weight of any one row.
constexpr double lightest_leaf = 0.01;

/// Release rows (label 1), then reference rows, each sampled down, with equal total weight.
struct Contest {
  Matrix<float> rows;
  std::vector<float> labels;
  std::vector<float> weights;

  explicit Contest(const Fold& fold) {
    Random random(fold.view.seed, "contest");
    rows = fold.view.standard().release.cells.take(
        sample_by_content(fold.view.release, random(), most_contest_rows));
    const std::size_t synthetic = rows.rows();
    rows.append(fold.standard_reference().cells.take(random.sample(fold.reference.rows, most_contest_rows)));
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      const std::size_t side = row < synthetic ? synthetic : rows.rows() - synthetic;
      labels.push_back(row < synthetic ? 1 : 0);
      weights.push_back(static_cast<float>(rows.rows()) / static_cast<float>(2 * side));
    }
  }
};

/// The usual number is the root of the tree's columns. Two thirds of it find as much in less time, down to
/// two.
std::size_t columns_for_a_level(std::size_t tree_columns) {
  const double usual = std::sqrt(static_cast<double>(tree_columns));
  return static_cast<std::size_t>(std::max(std::min(usual, 2.0), usual * 2 / 3));
}

/// The share that gives `part` of `whole` columns once it is rounded down.
double share_for(std::size_t part, std::size_t whole) {
  return std::min(1.0, (static_cast<double>(part) + 0.5) / static_cast<double>(whole));
}

}  // namespace

Scores classifier(const Fold& fold) {
  const Contest contest(fold);
  const std::size_t width = std::max<std::size_t>(contest.rows.columns(), 1);
  const std::size_t tree_columns = std::max(width / 2, std::min(width, fewest_tree_columns));
  // Squared error on labels of 0 and 1 is Gini's criterion, and its leaves are class shares.
  const TreeOptions forest{.goal = TreeGoal::regression,
                           .rounds = 1,
                           .trees_per_round = static_cast<int>(fold.view.parameters.trees),
                           .depth = static_cast<int>(std::bit_width(contest.rows.rows())) + spare_levels,
                           .learning_rate = 1,
                           .row_share = bootstrap_share,
                           .tree_column_share = share_for(tree_columns, width),
                           .column_share = share_for(columns_for_a_level(tree_columns), tree_columns),
                           .leaf_weight = lightest_leaf,
                           .ridge = 0,
                           .bins = 0,
                           .seed = fold.view.seed};
  return Trees(contest.rows, contest.labels, forest, contest.weights).predict(fold.standard_targets().cells);
}

Scores logan(const Fold& fold) {
  const Contest contest(fold);
  const NetworkOptions options{.epochs = fold.view.parameters.epochs, .seed = fold.view.seed};
  return Network(contest.rows, contest.labels, contest.weights, options)
      .log_odds(fold.standard_targets().cells);
}

}  // namespace synthwatch
