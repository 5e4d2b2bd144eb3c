// The published attacks that learn to tell the release from the reference.

#include <cmath>

#include "attacks/membership/attacks.hpp"
#include "base/random.hpp"
#include "learn/network.hpp"
#include "learn/trees.hpp"

namespace synthwatch {
namespace {

/// Of each side. Deep trees take longer than linearly, and more rows add little to these attacks.
constexpr std::size_t most_contest_rows = 5000;
/// Deep enough to leave nearly every one of those rows alone in a leaf, as a forest's trees do.
constexpr int forest_depth = 24;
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
    rows = fold.view.standard().release.cells.take(random.sample(fold.view.release.rows, most_contest_rows));
    const std::size_t synthetic = rows.rows();
    rows.append(fold.standard_reference().cells.take(random.sample(fold.reference.rows, most_contest_rows)));
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      const std::size_t side = row < synthetic ? synthetic : rows.rows() - synthetic;
      labels.push_back(row < synthetic ? 1 : 0);
      weights.push_back(static_cast<float>(rows.rows()) / static_cast<float>(2 * side));
    }
  }
};

}  // namespace

Scores classifier(const Fold& fold) {
  const Contest contest(fold);
  // Squared error on labels of 0 and 1 is Gini's criterion, and its leaves are class shares.
  const TreeOptions forest{
      .goal = TreeGoal::regression,
      .rounds = 1,
      .trees_per_round = static_cast<int>(fold.view.parameters.trees),
      .depth = forest_depth,
      .learning_rate = 1,
      .row_share = bootstrap_share,
      .column_share = 1 / std::sqrt(std::max(1.0, static_cast<double>(contest.rows.columns()))),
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
