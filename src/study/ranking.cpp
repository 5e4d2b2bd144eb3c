#include "study/ranking.hpp"

#include <algorithm>
#include <map>

#include "model/named.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// One attack on one metric, case by case.
struct Placings {
  std::string metric;
  std::vector<double> values;
  std::vector<double> ranks;
  std::vector<double> firsts;
};

void add_placings(const BenchmarkCase& one, std::map<std::string, std::vector<Placings>>& by_attack) {
  Named<ByMetric<Estimate>> ran;
  for (const auto& [name, attack] : one.attacks) {
    if (attack.figures) ran.emplace_back(name, *attack.figures);
  }
  for (const auto& [name, metrics] : ran) {
    std::vector<Placings>& placings = by_attack[name];
    placings.resize(metrics.size());
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      const double value = metrics[i].second.value;
      double better = 0;
      double tied = 0;
      for (const auto& rival : ran) {
        better += rival.second.at(i).second.value > value ? 1 : 0;
        tied += rival.second.at(i).second.value == value ? 1 : 0;
      }
      placings[i].metric = metrics[i].first;
      placings[i].values.push_back(value);
      placings[i].ranks.push_back(better + (tied + 1) / 2);
      placings[i].firsts.push_back(better == 0 ? 1 / tied : 0);
    }
  }
}

}  // namespace

Ranking rank_attacks(std::span<const BenchmarkCase* const> cases) {
  std::map<std::string, std::vector<Placings>> by_attack;
  for (const BenchmarkCase* one : cases) add_placings(*one, by_attack);
  Ranking ranking{.cases = cases.size()};
  for (const auto& [name, metrics] : by_attack) {
    ByMetric<Standing>& standings = ranking.attacks.emplace_back(name, ByMetric<Standing>{}).second;
    for (const Placings& placings : metrics) {
      standings.push_back(
          {placings.metric,
           {placings.values.size(), mean(placings.values), standard_deviation(placings.values),
            mean(placings.ranks), mean(placings.firsts)}});
    }
  }
  std::ranges::stable_sort(ranking.attacks, {},
                           [](const auto& attack) { return value_named(attack.second, "auc").mean_rank; });
  return ranking;
}

}  // namespace synthwatch
