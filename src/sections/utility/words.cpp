#include <fmt/core.h>

#include "base/wording.hpp"
#include "sections/utility/section.hpp"

namespace synthwatch {
namespace {

Grid agreement_grid(const UtilityFigures& figures) {
  Grid grid{{"agreement", "release"}};
  if (figures.columns.holdout) grid.header.emplace_back("holdout");
  const auto add = [&](const std::string& name, const Agreement& agreement) {
    grid.rows.push_back({name, percent(agreement.release)});
    if (agreement.holdout) grid.rows.back().push_back(percent(*agreement.holdout));
  };
  add("(all columns)", figures.columns);
  if (figures.pairs)
    add(fmt::format("({} of columns)", counted(figures.pairs_compared, "pair")), *figures.pairs);
  for (const auto& [name, agreement] : figures.by_column) add(name, agreement);
  return grid;
}

void add_prediction(Passage& passage, const PredictionFigures& prediction) {
  const char* metric = prediction.metric == "accuracy" ? "accuracy" : "R squared";
  passage.summary += fmt::format(
      " A model of '{}' has an {} of {:.2f} when trained on the release, and {:.2f} on the real table.",
      prediction.target, metric, prediction.trained_on_release.score.value,
      prediction.trained_on_real.score.value);
  passage.paragraphs.push_back(fmt::format(
      "The models are boosted trees, tested on {}. Guessing has an {} of {:.2f}. {}",
      counted(prediction.test_rows, "holdout row"), metric, prediction.baseline,
      prediction.retained
          ? fmt::format("The release keeps {} of the real model's gain over guessing.",
                        percent(*prediction.retained))
          : "The real model is not clearly better than guessing, so the models do not count in the score."));
  Grid grid{{"trained on", metric}};
  if (prediction.trained_on_real.auc) grid.header.emplace_back("AUC");
  const auto add = [&](const char* name, const ModelFigures& model) {
    grid.rows.push_back({name, decimal(model.score)});
    if (model.auc) grid.rows.back().push_back(decimal(*model.auc));
  };
  add("the release", prediction.trained_on_release);
  add("the real table", prediction.trained_on_real);
  passage.grids.push_back(std::move(grid));
}

}  // namespace

Passage describe(const UtilityFigures& figures, const AuditResult& /*result*/) {
  Passage passage{
      "Utility",
      fmt::format("The release scores {:.2f} out of 1. Its columns agree {} with the training table's{}.",
                  figures.score, percent(figures.columns.release),
                  figures.pairs ? ", and pairs of columns " + percent(figures.pairs->release) : ""),
      {"Agreement is the overlap of two tables' binned values. A fresh sample of real rows falls short of "
       "100% too, and the more so the smaller it is. Utility says nothing about privacy, and has no part in "
       "the verdict."}};
  if (figures.prediction.figures) {
    add_prediction(passage, *figures.prediction.figures);
  } else {
    passage.paragraphs.push_back("No model was trained. " + figures.prediction.not_assessed);
  }
  passage.grids.push_back(agreement_grid(figures));
  return passage;
}

}  // namespace synthwatch
