#include "stats/standouts.hpp"

#include <algorithm>
#include <cmath>

#include "stats/intervals.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

double p_of_excess(std::size_t suspects, std::size_t controls, double odds) {
  constexpr double least_excess = 3;
  const auto hits = static_cast<double>(suspects);
  const auto others = static_cast<double>(controls);
  if (suspects == 0 || hits < least_excess * odds * others) return 1;
  return binomial_tail(hits, hits + others, odds / (1 + odds));
}

Standouts outnumbering(std::span<const double> suspects, std::span<const double> controls, double odds) {
  Standouts best;
  double most_beyond_chance = -HUGE_VAL;
  // The order is cut above the 1st, 2nd, 4th, 8th... control. The nth cut has 1 / (n (n + 1)) of the error.
  double cut = 1;
  for (std::size_t passed = 0;; passed = 2 * passed + 1, ++cut) {
    const double level = passed < controls.size() ? controls[passed] : -HUGE_VAL;
    const std::size_t count = std::ranges::lower_bound(suspects, level, std::greater()) - suspects.begin();
    const std::size_t above = std::min(passed, controls.size());
    const double p_value = p_of_excess(count, above, odds) * cut * (cut + 1);
    best.p_value = std::min(best.p_value, p_value);
    // A lower cut is taken only if it adds far more suspects than controls.
    const double beyond_chance =
        static_cast<double>(count) - 3 * std::max(odds, 1.0) * static_cast<double>(above);
    if (p_value < 0.05 && beyond_chance > most_beyond_chance) {
      most_beyond_chance = beyond_chance;
      best.count = count;
    }
    if (passed >= controls.size() || count == suspects.size()) return best;
  }
}

Standouts outreaching(std::span<const double> suspects, std::span<const double> controls, double odds) {
  // The tail's scale is the mean excess of this many controls over the next (Hill's estimator)...
  constexpr std::size_t tail_size = 15;
  // ...times this, since it is estimated and since real tails flatten further out.
  constexpr double caution = 2;
  constexpr double settled = 1e-5;
  if (controls.size() <= tail_size) return {};
  const double scale = caution * (mean(controls.first(tail_size)) - controls[tail_size]);
  Standouts best;
  double least_log = 0;
  for (std::size_t count = 1; scale > 0 && count <= suspects.size() && suspects[count - 1] > controls[0];
       ++count) {
    // The number of suspects that far beyond the largest control is geometric.
    const double reach = (suspects[count - 1] - controls[0]) / scale;
    const double log_odds = std::log(odds) - reach;
    const double log_p = static_cast<double>(count) * (log_odds - std::log1p(std::exp(log_odds)));
    // Once three have settled the matter, a weaker suspect is counted too if it is well beyond the controls.
    if (log_p < least_log || (best.count >= 3 && log_p < std::log(settled) && reach >= 1))
      best = {count, std::min(1.0, 2 * std::exp(log_p))};
    least_log = std::min(least_log, log_p);
  }
  return best;
}

}  // namespace synthwatch
