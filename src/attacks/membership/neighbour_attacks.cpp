// Attacks that ask whether a release row is nearer to the target than its surroundings would explain.

#include <cmath>

#include "attacks/membership/attacks.hpp"

namespace synthwatch {
namespace {

/// Each of a target's claims is measured against the rivals up to this place, between the runner-up and all.
constexpr std::size_t near_rivals = 4;
/// A larger claim is certain already, and its exponential could overflow.
constexpr double largest_claim = 30;

/// The target's best claim to a release row: how much cheaper it is than that row's other candidates, the
/// second nearest alone or up to `most` of them.
Scores best_claim(const View& view, Space space, std::size_t most) {
  const Rivalry& rivalry = view.rivalry(space);
  const Matrix<float>& costs = view.release_costs(space).values;
  return tabulate(view.targets, [&](std::size_t target) {
    double best = -HUGE_VAL;
    for (std::size_t i = 0; i < rivalry.places.columns(); ++i) {
      best = std::max(best, later_cost(rivalry.candidates.values.row(rivalry.places(target, i)), most) -
                                costs(target, i));
    }
    return best;
  });
}

Scores averaged(Scores a, const Scores& b) {
  std::ranges::transform(a, b, a.begin(), [](double x, double y) { return (x + y) / 2; });
  return a;
}

}  // namespace

Scores gap_in(const View& view, Space space) {
  const Matrix<float>& costs = view.release_costs(space).values;
  return tabulate(view.targets, [&](std::size_t target) {
    return later_cost(costs.row(target), View::usual_neighbours) - costs(target, 0);
  });
}

Scores rivals(const View& view) {
  return averaged(best_claim(view, Space::standard, 2), best_claim(view, Space::quantiles, 2));
}

Scores rank_closeness(const View& view) {
  return averaged(best_claim(view, Space::ranks, 2),
                  averaged(gap_in(view, Space::ranks), best_claim(view, Space::ranks, Rivalry::rivals)));
}

std::vector<Scores> neighbour_clues(const View& view, Space space) {
  const Matrix<float>& synthetic = view.release_costs(space).values;
  const Matrix<float>& real = view.candidate_costs(space).values;
  const Rivalry& rivalry = view.rivalry(space);
  const auto clue = [&](const auto& of_target) {
    return tabulate(view.targets, [&](std::size_t i) { return double{of_target(i)}; });
  };
  // The target's cost to the nth nearest candidate, less that to the nth nearest release row.
  const auto lead = [&](std::size_t nth) {
    return clue([&](std::size_t i) {
      return real(i, std::min(nth, real.columns() - 1)) -
             synthetic(i, std::min(nth, synthetic.columns() - 1));
    });
  };
  const auto all_claims = [&](std::size_t target) {
    double sum = 0;
    for (std::size_t i = 0; i < rivalry.places.columns(); ++i) {
      const double claim = later_cost(rivalry.candidates.values.row(rivalry.places(target, i)), near_rivals) -
                           synthetic(target, i);
      sum += std::log1p(std::exp(std::min(claim, largest_claim)));
    }
    return sum;
  };
  return {gap_in(view, space),
          best_claim(view, space, 2),
          best_claim(view, space, Rivalry::rivals),
          clue(all_claims),
          lead(0),
          lead(2),
          clue([&](std::size_t i) { return later_cost(real.row(i)) - synthetic(i, 0); }),
          clue([&](std::size_t i) { return -synthetic(i, 0); })};
}

}  // namespace synthwatch
