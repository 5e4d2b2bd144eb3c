#include "measures/entropy.hpp"

#include <cmath>

#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

std::vector<std::string> by_entropy(const Frame& people) {
  // Enough to order the columns.
  constexpr std::size_t most_rows = 2000;
  const Frame sample = take_rows(people, first_indices(std::min(people.rows, most_rows)));
  const auto negated = tabulate(sample.width(), [&](std::size_t column) {
    double sum = 0;
    for_each_tie(with_missing_lowest(sample.columns[column]), [&](std::span<const std::size_t> tied, double) {
      const double share = static_cast<double>(tied.size()) / static_cast<double>(sample.rows);
      sum += share * std::log(share);
    });
    return sum;
  });
  std::vector<std::string> names;
  for (const std::size_t column : ascending_order(negated)) {
    if (negated[column] < 0) names.push_back(sample.field(column).name);
  }
  return names;
}

}  // namespace synthwatch
