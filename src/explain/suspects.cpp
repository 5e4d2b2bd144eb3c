#include "explain/suspects.hpp"

#include <cmath>
#include <tuple>

#include "base/parallel.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {

SuspectedMembers suspects_of(std::span<const double> scores, const Labels& labels) {
  Indices order = ascending_order(scores);
  std::ranges::reverse(order);
  const auto all = static_cast<double>(order.size());
  const double share = static_cast<double>(labels.side(true).size()) / all;
  SuspectedMembers best;
  std::size_t head = 0;
  double members = 0;
  for (std::size_t size = 1; size < order.size(); ++size) {
    members += labels.is_member[order[size - 1]];
    if (scores[order[size]] == scores[order[size - 1]]) continue;
    const auto drawn = static_cast<double>(size);
    const double z = (members - share * drawn) / std::sqrt(drawn * share * (1 - share) * (1 - drawn / all));
    if (z > best.z) std::tie(best.z, head) = std::pair(z, size);
  }
  std::ranges::copy_if(std::span(order).first(head), std::back_inserter(best.members),
                       [&](std::size_t target) { return labels.is_member[target] != 0; });
  return best;
}

std::vector<Witness> witnesses_among(const std::vector<ScoredAttack>& attacks, const Labels& labels) {
  std::vector<Witness> witnesses;
  for (const ScoredAttack& attack : attacks) {
    if (attack.mechanism != Mechanism::unknown && !attack.scores.empty()) witnesses.push_back({&attack});
  }
  parallel_for(witnesses.size(), [&](std::size_t i) {
    witnesses[i].suspects = suspects_of(witnesses[i].attack->scores, labels);
  });
  std::ranges::stable_sort(witnesses, std::greater(),
                           [](const Witness& witness) { return witness.suspects.z; });
  return witnesses;
}

}  // namespace synthwatch
