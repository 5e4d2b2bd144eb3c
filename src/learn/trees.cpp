#include "learn/trees.hpp"

#include <fmt/format.h>
#include <xgboost/c_api.h>

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "base/parallel.hpp"

// XGBoost sizes some loops by OpenMP's per-thread default, whatever `nthread` says. An OpenMP team would spin
// on busy cores and hang after a fork.
extern "C" void omp_set_num_threads(int count);
extern "C" int omp_get_max_threads();

namespace synthwatch {
namespace {

void check_call(int status) {
  if (status != 0) throw std::runtime_error(fmt::format("XGBoost failed: {}", XGBGetLastError()));
}

/// Keeps XGBoost on the calling thread and quiet, and then restores the host program's OpenMP setting.
class OneThread {
 public:
  OneThread() {
    omp_set_num_threads(1);
    check_call(XGBSetGlobalConfig(R"({"verbosity": 0})"));
  }
  ~OneThread() { omp_set_num_threads(before_); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;

 private:
  int before_ = omp_get_max_threads();
};

std::shared_ptr<void> data_matrix(const Matrix<float>& features) {
  // XGBoost refuses a table with no column; a constant one teaches it as little.
  if (features.columns() == 0) return data_matrix({features.rows(), 1});
  DMatrixHandle handle = nullptr;
  check_call(XGDMatrixCreateFromMat_omp(features.values().data(), features.rows(), features.columns(), NAN,
                                        &handle, 1));
  return {handle, XGDMatrixFree};
}

/// Sets a figure for each row, if there are any.
void set_row_figures(DMatrixHandle rows, const char* name, std::span<const float> figures) {
  if (!figures.empty()) check_call(XGDMatrixSetFloatInfo(rows, name, figures.data(), figures.size()));
}

void configure(BoosterHandle booster, const TreeOptions& options, std::span<const float> labels) {
  const auto set = [&](const char* name, const auto& value) {
    check_call(XGBoosterSetParam(booster, name, fmt::format("{}", value).c_str()));
  };
  set("nthread", 1);
  set("tree_method", options.bins > 0 ? "hist" : "exact");
  if (options.bins > 0) set("max_bin", options.bins);
  set("max_depth", options.depth);
  set("eta", options.learning_rate);
  set("num_parallel_tree", options.trees_per_round);
  set("subsample", options.row_share);
  set("colsample_bytree", options.tree_column_share);
  set("colsample_bylevel", options.column_share);
  set("min_child_weight", options.leaf_weight);
  set("lambda", options.ridge);
  set("seed", options.seed % (1U << 24));
  set("seed_per_iteration", 1);  // Its generator belongs to the thread, which other models use too.
  if (options.goal == TreeGoal::many_classes) {
    set("objective", "multi:softmax");
    set("num_class", std::max(2, static_cast<int>(std::ranges::max(labels)) + 1));
  } else if (options.goal == TreeGoal::two_classes) {
    set("objective", "binary:logitraw");
    set("base_score", 0);
  } else {
    set("objective", "reg:squarederror");
    set("base_score", std::reduce(labels.begin(), labels.end(), 0.0) / static_cast<double>(labels.size()));
  }
}

}  // namespace

Trees::Trees(const Matrix<float>& features, std::span<const float> labels, const TreeOptions& options,
             std::span<const float> weights, std::span<const float> starts) {
  const OneThread one_thread;
  const std::shared_ptr<void> data = data_matrix(features);
  DMatrixHandle rows = data.get();
  set_row_figures(rows, "label", labels);
  set_row_figures(rows, "weight", weights);
  set_row_figures(rows, "base_margin", starts);
  BoosterHandle booster = nullptr;
  check_call(XGBoosterCreate(&rows, 1, &booster));
  booster_ = {booster, XGBoosterFree};
  configure(booster, options, labels);
  for (int round = 0; round < options.rounds; ++round) {
    check_cancelled();
    check_call(XGBoosterUpdateOneIter(booster, round, rows));
  }
}

std::vector<double> Trees::predict(const Matrix<float>& features, std::span<const float> starts) const {
  if (features.rows() == 0) return {};
  const OneThread one_thread;
  const std::shared_ptr<void> data = data_matrix(features);
  set_row_figures(data.get(), "base_margin", starts);
  bst_ulong count = 0;
  const float* predictions = nullptr;
  check_call(XGBoosterPredict(booster_.get(), data.get(), 0, 0, 0, &count, &predictions));
  return {predictions, predictions + count};
}

}  // namespace synthwatch
