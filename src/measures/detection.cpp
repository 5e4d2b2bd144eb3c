#include "measures/detection.hpp"

#include <algorithm>

#include "learn/trees.hpp"
#include "space/standardiser.hpp"
#include "stats/roc.hpp"

namespace synthwatch {

std::optional<Estimate> measure_detection(const Frame& rows, const Labels& labels, std::uint64_t seed) {
  constexpr std::size_t fewest_persons = 40;
  if (std::min(labels.persons_on(true), labels.persons_on(false)) < fewest_persons) return std::nullopt;
  const Indices fold = deal_folds(labels, 2);
  const Indices lessons = indices_where(rows.rows, [&](std::size_t row) { return fold[row] == 0; });
  const Indices test = indices_where(rows.rows, [&](std::size_t row) { return fold[row] == 1; });
  const Standardiser standardiser(rows, rows);
  const Matrix<float> features = standardiser.ordinal(take_rows(rows, lessons));
  if (features.columns() == 0) return std::nullopt;
  const Trees trees(features,
                    tabulate(lessons.size(),
                             [&](std::size_t i) { return static_cast<float>(labels.is_member[lessons[i]]); }),
                    {.rounds = 25, .depth = 4, .learning_rate = 0.4, .bins = 32, .seed = seed});
  return Roc(trees.predict(standardiser.ordinal(take_rows(rows, test))), labels.take(test)).auc();
}

}  // namespace synthwatch
