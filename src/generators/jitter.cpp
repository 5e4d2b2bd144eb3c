#include "generators/jitter.hpp"

#include "base/random.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

Frame jitter(const Frame& real, double noise, std::uint64_t seed) {
  Random random(seed, "jitter");
  Frame release = take_rows(real, random.sample(real.rows));
  for (Series& series : release.columns) {
    if (series.field->is_discrete()) continue;
    const double spread = noise * standard_deviation(without_missing(series));
    const double steps = std::pow(10, series.field->decimals.value_or(12));
    for (double& value : series.values)
      value = std::round((value + spread * random.normal()) * steps) / steps;
  }
  return release;
}

}  // namespace synthwatch
