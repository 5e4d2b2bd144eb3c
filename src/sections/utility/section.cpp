#include "sections/utility/section.hpp"

#include "measures/agreement.hpp"
#include "measures/prediction.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

Section<PredictionFigures> assess_prediction(const Case& audited) {
  const AuditOptions& options = audited.options;
  if (options.target.empty())
    return {.not_assessed = "No outcome was named." +
                            advice(" Give {}: the column that the release should predict.", "target"_option)};
  if (audited.holdout == nullptr) return {.not_assessed = needs_holdout()};
  const auto lessons = [&](const TypedTable& table) {
    constexpr std::size_t most = 50'000;
    return take_rows(table.features, sample_rows(table, most, options.seed, "utility"));
  };
  const Indices unseen = audited.labels.side(false);
  return measure_prediction(lessons(audited.train), lessons(audited.release),
                            take_rows(audited.targets, unseen), audited.labels.take(unseen),
                            find_column(audited.targets, options.target, spelled("target"_option)),
                            options.seed);
}

}  // namespace

Assessed<UtilityFigures> assess_utility(const Case& audited) {
  UtilityFigures figures = measure_agreement(
      audited.targets, audited.train.features, audited.release.features,
      audited.holdout != nullptr ? &audited.holdout->features : nullptr, audited.options.seed);
  figures.prediction = assess_prediction(audited);
  std::vector<double> parts{figures.columns.release};
  if (figures.pairs) parts.push_back(figures.pairs->release);
  if (figures.prediction.figures && figures.prediction.figures->retained)
    parts.push_back(*figures.prediction.figures->retained);
  figures.score = mean(parts);
  return {{std::move(figures)}};
}

}  // namespace synthwatch
