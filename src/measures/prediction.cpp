#include "measures/prediction.hpp"

#include <fmt/format.h>

#include <array>

#include "attacks/inference/guesses.hpp"
#include "base/parallel.hpp"
#include "learn/trees.hpp"
#include "options/option.hpp"
#include "space/standardiser.hpp"
#include "stats/roc.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t most_classes = 50;

Indices rows_with_outcome(const Frame& frame, std::size_t outcome) {
  return indices_where(frame.rows, [&](std::size_t row) { return !is_missing(frame(row, outcome)); });
}

/// Turns frames into what the trees take, and their predictions back into cells.
class PredictionTask {
 public:
  /// All three frames have the outcome in every row.
  PredictionTask(const Frame& real, const Frame& release, const Frame& test, std::size_t outcome)
      : outcome_(outcome) {
    for (const Series& series : real.columns) scales_.push_back(scale_of(without_missing(series)));
    if (!real.field(outcome).is_discrete()) return;
    for (const Frame* frame : {&real, &release, &test})
      classes_.insert(classes_.end(), frame->columns[outcome].values.begin(),
                      frame->columns[outcome].values.end());
    classes_ = distinct_values(classes_);
  }

  /// 0 for a measurement.
  [[nodiscard]] std::size_t classes() const { return classes_.size(); }

  /// The number of the class, or the standardised measurement.
  [[nodiscard]] double label_of(double cell) const {
    if (classes_.empty()) return standardised(cell, outcome_);
    return static_cast<double>(std::ranges::lower_bound(classes_, cell) - classes_.begin());
  }

  [[nodiscard]] std::vector<double> labels(const Frame& frame) const {
    return tabulate(frame.rows, [&](std::size_t row) { return label_of(frame(row, outcome_)); });
  }

  /// For two classes, the log odds of the second. Otherwise a label.
  [[nodiscard]] std::vector<double> predict(const Frame& lessons, const Frame& test,
                                            std::uint64_t seed) const {
    const TreeGoal goal = classes() == 0   ? TreeGoal::regression
                          : classes() == 2 ? TreeGoal::two_classes
                                           : TreeGoal::many_classes;
    const std::vector<double> taught = labels(lessons);
    const Trees trees(features(lessons), std::vector<float>(taught.begin(), taught.end()),
                      {.goal = goal, .rounds = 50, .depth = 5, .learning_rate = 0.2, .seed = seed});
    return trees.predict(features(test));
  }

 private:
  /// The centre and the spread are in units of the largest value, so that no sum overflows.
  struct Scale {
    double unit;
    double centre;
    double spread;
  };

  static Scale scale_of(std::vector<double> values) {
    double unit = std::numeric_limits<double>::min();
    for (const double value : values) unit = std::max(unit, std::abs(value));
    for (double& value : values) value /= unit;
    const double spread = standard_deviation(values);
    return {unit, mean(values), spread > 0 ? spread : 1};
  }

  /// Trees need no scaling, but floats do: a time in seconds would lose its last digits.
  [[nodiscard]] double standardised(double cell, std::size_t column) const {
    const Scale& scale = scales_[column];
    return std::clamp<double>((cell / scale.unit - scale.centre) / scale.spread, -largest_cell, largest_cell);
  }

  [[nodiscard]] Matrix<float> features(const Frame& frame) const {
    Matrix<float> cells(frame.rows, frame.width() - 1);
    for (std::size_t i = 0; i < cells.columns(); ++i) {
      const std::size_t column = i < outcome_ ? i : i + 1;
      for (std::size_t row = 0; row < frame.rows; ++row)
        cells(row, i) = static_cast<float>(standardised(frame(row, column), column));
    }
    return cells;
  }

  std::size_t outcome_;
  std::vector<Scale> scales_;
  std::vector<double> classes_;
};

/// 1 - the mean squared error over the variance, with a delta-method interval by person.
Estimate r_squared(std::span<const double> predicted, std::span<const double> truth, const Labels& labels) {
  const double centre = mean(truth);
  const double variance = std::pow(standard_deviation(truth), 2);
  const auto errors =
      tabulate(truth.size(), [&](std::size_t i) { return std::pow(predicted[i] - truth[i], 2) / variance; });
  const double ratio = mean(errors);
  const auto influence = tabulate(truth.size(), [&](std::size_t i) {
    return errors[i] - ratio * std::pow(truth[i] - centre, 2) / variance;
  });
  const double margin =
      z_95 * standard_deviation(influence) / std::sqrt(effective_rows(influence, labels, false));
  return {1 - ratio, 1 - ratio - margin, std::min(1.0, 1 - ratio + margin)};
}

ModelFigures model_figures(std::span<const double> predicted, std::span<const double> truth,
                           const Labels& labels, std::size_t classes) {
  if (classes == 0) return {r_squared(predicted, truth, labels)};
  const auto right = tabulate(truth.size(), [&](std::size_t i) {
    return (classes == 2 ? (predicted[i] > 0) == (truth[i] > 0) : predicted[i] == truth[i]) ? 1.0 : 0.0;
  });
  ModelFigures figures{side_rate(right, labels, false)};
  if (classes != 2) return figures;
  // A person can have rows of both classes, and `Roc` wants each person on one side.
  const Labels by_class{
      tabulate(truth.size(), [&](std::size_t i) { return static_cast<std::uint8_t>(truth[i]); }),
      number_groups(tabulate(truth.size(), [&](std::size_t i) -> std::uint64_t {
        return 2 * labels.person[i] + (truth[i] > 0 ? 1 : 0);
      }))};
  figures.auc = Roc(predicted, by_class).auc();
  return figures;
}

/// By AUC where there is one: with a rare class, a good model's accuracy is hardly above the baseline.
std::optional<double> gain_retained(const PredictionFigures& figures) {
  const double guessing = figures.trained_on_real.auc ? 0.5 : figures.baseline;
  const Estimate real = figures.trained_on_real.auc.value_or(figures.trained_on_real.score);
  const Estimate release = figures.trained_on_release.auc.value_or(figures.trained_on_release.score);
  if (real.low <= guessing) return std::nullopt;
  return std::clamp((release.value - guessing) / (real.value - guessing), 0.0, 1.0);
}

}  // namespace

Section<PredictionFigures> measure_prediction(const Frame& real, const Frame& release, const Frame& test,
                                              const Labels& test_labels, std::size_t outcome,
                                              std::uint64_t seed) {
  const std::array lessons{take_rows(release, rows_with_outcome(release, outcome)),
                           take_rows(real, rows_with_outcome(real, outcome))};
  const Indices test_rows = rows_with_outcome(test, outcome);
  const Frame tested = take_rows(test, test_rows);
  if (real.width() < 2) return {.not_assessed = "There is no other column to predict the target from."};
  if (lessons[0].rows == 0 || lessons[1].rows == 0 || tested.rows == 0)
    return {.not_assessed =
                fmt::format("The target is empty in one of the tables. Give {} a column that all have.",
                            "target"_option)};
  const PredictionTask task(lessons[1], lessons[0], tested, outcome);
  if (task.classes() > most_classes) {
    return {.not_assessed = fmt::format(
                "The target has more than {} classes. Give {} a column with fewer, or a measurement.",
                most_classes, "target"_option)};
  }
  const std::vector<double> truth = task.labels(tested);
  if (std::ranges::min(truth) == std::ranges::max(truth))
    return {.not_assessed = fmt::format(
                "The target has one value in the holdout. Give {} a column that varies.", "target"_option)};

  const Labels labels = test_labels.take(test_rows);
  std::array<ModelFigures, 2> models;
  parallel_for(models.size(), [&](std::size_t i) {
    models[i] = model_figures(task.predict(lessons[i], tested, seed), truth, labels, task.classes());
  });
  PredictionFigures figures{.target = real.field(outcome).name,
                            .metric = task.classes() == 0 ? "r_squared" : "accuracy",
                            .test_rows = tested.rows,
                            .trained_on_release = models[0],
                            .trained_on_real = models[1]};
  if (task.classes() > 0) {
    const double commonest = task.label_of(commonest_value(lessons[1].columns[outcome]));
    figures.baseline =
        static_cast<double>(std::ranges::count(truth, commonest)) / static_cast<double>(tested.rows);
  }
  figures.retained = gain_retained(figures);
  return {figures};
}

}  // namespace synthwatch
