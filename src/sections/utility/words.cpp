#include <fmt/format.h>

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
  if (const auto& linked = figures.linked) {
    if (linked->rows_per_person) add("(rows per person)", *linked->rows_per_person);
    if (linked->across_tables) add("(pairs across tables)", *linked->across_tables);
  }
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

void add_structure(Passage& passage, const UtilityFigures& figures) {
  passage.paragraphs.emplace_back(
      "The score weighs single columns 1, how hard the release is to tell from real rows 1, structure 3 and "
      "prediction 2. A row that breaks a rule counts half.");
  if (!figures.structure) {
    passage.paragraphs.emplace_back(
        "No two real columns clearly go together, so there is no structure to keep.");
    return;
  }
  passage.summary += fmt::format(" Its structure is {:.2f}, where shuffled columns have 0 and real rows 1.",
                                 *figures.structure);
}

void add_linked(Passage& passage, const LinkedUtility& linked) {
  if (linked.rows_per_person)
    passage.summary += fmt::format(" Rows per person agree {}.", percent(linked.rows_per_person->release));
  if (linked.structure_across_tables)
    passage.summary +=
        fmt::format(" The structure across tables is {:.2f}.", *linked.structure_across_tables);
}

void add_detection(Passage& passage, const DetectionFigures& detection) {
  passage.paragraphs.push_back(fmt::format(
      "Boosted trees tell the release from the training table with an AUC of {}, where 0.5 is not at all and "
      "1 is always.{}",
      decimal(detection.release),
      detection.holdout ? fmt::format(" For the holdout it is {}.", decimal(*detection.holdout)) : ""));
}

void add_rules(Passage& passage, const RuleFigures& rules) {
  if (rules.broken.empty()) {
    if (rules.found > 0)
      passage.paragraphs.push_back(fmt::format("The release keeps the {} that every training row obeys.",
                                               counted(rules.found, "rule")));
    return;
  }
  passage.summary += fmt::format(
      " Of its rows, {} break a rule that every training row obeys{}.", percent(rules.release),
      rules.holdout.value_or(0) > 0 ? ", as do " + percent(*rules.holdout) + " of the holdout's" : "");
  Grid grid{{"rule", "broken in the release"}};
  if (rules.holdout) grid.header.emplace_back("in the holdout");
  for (const BrokenRule& broken : rules.broken) {
    grid.rows.push_back({broken.rule, percent(broken.release)});
    if (broken.holdout) grid.rows.back().push_back(percent(*broken.holdout));
  }
  passage.grids.push_back(std::move(grid));
}

RowPlot comparison_plot(const BinnedComparison& comparison, Unit unit) {
  const bool is_pair = !comparison.condition.empty();
  return {.title = is_pair ? fmt::format("How often {}, by {}", comparison.condition, comparison.column)
                           : comparison.column,
          .caption = is_pair ? "A pair that goes together. Shuffled columns would give equal bars."
                             : "One of the columns that agree least.",
          .x = {.title = unit == Unit::person ? "Share" : "Share of the rows", .low = 0, .is_share = true},
          .legend = {"real", "release"},
          .rows = tabulate(comparison.bins.size(), [&](std::size_t i) {
            const ComparedBin& bin = comparison.bins[i];
            return std::pair(bin.name, std::vector{exactly(bin.real), exactly(bin.release)});
          })};
}

}  // namespace

Passage describe(const UtilityFigures& figures, const AuditResult& result) {
  Passage passage{
      "Utility",
      fmt::format("The release scores {:.2f} out of 1. Its columns agree {} with the training table's{}.",
                  figures.score, percent(figures.columns.release),
                  figures.pairs ? ", and pairs of columns " + percent(figures.pairs->release) : ""),
      {"Agreement is the overlap of two tables' binned values. A fresh sample of real rows falls short of "
       "100% too, and the more so the smaller it is. Utility says nothing about privacy, and has no part in "
       "the verdict. Each line of a plot stands for 40 real persons or more."}};
  if (figures.rules) {
    add_structure(passage, figures);
    if (figures.linked) add_linked(passage, *figures.linked);
    if (figures.detection) add_detection(passage, *figures.detection);
    add_rules(passage, *figures.rules);
  }
  for (const BinnedComparison& comparison : figures.comparisons)
    passage.plots.emplace_back(comparison_plot(comparison, result.unit));
  if (figures.prediction.figures) {
    add_prediction(passage, *figures.prediction.figures);
  } else {
    passage.paragraphs.push_back("No model of an outcome was trained. " + figures.prediction.not_assessed);
  }
  passage.grids.push_back(agreement_grid(figures));
  return passage;
}

}  // namespace synthwatch
