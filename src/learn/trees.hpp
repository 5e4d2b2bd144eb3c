#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "base/matrix.hpp"

namespace synthwatch {

enum class TreeGoal {
  two_classes,   ///< Labels are 0 or 1, and a prediction is the log odds of 1.
  many_classes,  ///< Labels are 0, 1, 2, ..., and a prediction is the likeliest.
  regression,
};

struct TreeOptions {
  TreeGoal goal = TreeGoal::two_classes;
  int rounds = 100;
  /// Above 1, each round is a random forest of this many trees.
  int trees_per_round = 1;
  int depth = 6;
  double learning_rate = 0.3;
  double row_share = 1;
  /// Of the columns for each tree, and of those at each of its levels.
  double tree_column_share = 1;
  double column_share = 1;
  /// The least sum of weights times curvatures in a leaf: a quarter for each undecided row of two classes.
  double leaf_weight = 1;
  double ridge = 1;
  /// 0 tries every split. That is the quicker way for deep trees, whose leaves have fewer rows than bins.
  int bins = 64;
  std::uint64_t seed = 0;
};

/// Gradient-boosted trees or a random forest, fitted on one thread: run folds in parallel instead. NaN is a
/// missing value.
class Trees {
 public:
  /// Without `weights`, every row weighs 1. With `starts`, the trees correct those predictions of another
  /// model, which `predict` then needs too.
  Trees(const Matrix<float>& features, std::span<const float> labels, const TreeOptions& options,
        std::span<const float> weights = {}, std::span<const float> starts = {});

  [[nodiscard]] std::vector<double> predict(const Matrix<float>& features,
                                            std::span<const float> starts = {}) const;

 private:
  std::shared_ptr<void> booster_;
};

}  // namespace synthwatch
