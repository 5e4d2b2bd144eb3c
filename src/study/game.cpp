#include "study/game.hpp"
#include "table/dataset.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"
#include "privacy/accountant.hpp"
#include "space/standardiser.hpp"
#include "stats/intervals.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// A true claim is refuted at most this often. Each of the two rates takes half.
constexpr double game_level = 0.01;
constexpr std::size_t choosing_runs_in_block = 6;
/// A large output shows what the generator learnt with little sampling noise.
constexpr std::size_t output_factor = 5;
/// Each sign that is tried is another chance to choose badly.
constexpr std::size_t most_single_columns = 20;

/// How near each release cell is to the outlier's: 1 if equal, and 0 if as far as the crowd is.
std::vector<double> nearness_to_outlier(const Series& planted, std::span<const double> release) {
  const double outlier = planted.values.back();
  const double reach =
      planted.field->is_discrete() ? 0 : std::abs(outlier - median(without_missing(planted)));
  return tabulate(release.size(), [&](std::size_t row) {
    if (release[row] == outlier) return 1.0;
    const double distance = std::abs(release[row] - outlier);
    return distance < reach ? 1 - distance / reach : 0.0;
  });
}

/// The release's cells that lie on the outlier's side of the crowd's range, or have a level that it alone
/// has. 0 for a column in which it stays inside the crowd's domain.
double cells_beyond_the_crowd(const Series& planted, std::span<const double> release) {
  const double outlier = planted.values.back();
  std::vector<double> crowd = without_missing(planted);
  if (is_missing(outlier) || crowd.size() < 2) return 0;
  crowd.pop_back();
  if (planted.field->is_discrete())
    return contains(crowd, outlier) ? 0 : static_cast<double>(std::ranges::count(release, outlier));
  const double low = std::ranges::min(crowd);
  const double high = std::ranges::max(crowd);
  return static_cast<double>(std::ranges::count_if(release, [&](double cell) {
    return (outlier < low && cell < low) || (outlier > high && cell > high);
  }));
}

/// Figures that the outlier would raise. A generator that ignores the size asked for may make as many rows as
/// it was given, and the last of those is dropped, so that the size says nothing.
Named<double> signs_of_outlier(const GameTables& tables, const Table& output) {
  const std::size_t crowd = tables.without.rows();
  const std::size_t most = output.rows() <= tables.with.rows() ? crowd : output_factor * crowd;
  const Table release = take_rows(output, first_indices(std::min(output.rows(), most)));
  const Dataset data = align(std::array{&tables.with, &release}, 1, tables.columns);
  const Frame& planted = data.tables[0].features;
  const auto nearness = tabulate(planted.width(), [&](std::size_t column) {
    return nearness_to_outlier(planted.columns[column], data.tables[1].features.columns[column].values);
  });

  Named<double> signs;
  const auto add = [&](const std::string& what, const Indices& columns, const auto& worth) {
    std::vector<double> rows(release.rows());
    for (const std::size_t column : columns) {
      for (std::size_t row = 0; row < rows.size(); ++row) rows[row] += worth(nearness[column][row]);
    }
    signs.emplace_back(what + ", over all rows", std::accumulate(rows.begin(), rows.end(), 0.0));
    signs.emplace_back(what + ", in the nearest row", std::ranges::max(rows));
  };
  const auto add_each_way = [&](const std::string& where, const Indices& columns,
                                std::initializer_list<double> bars) {
    add("nearness to the outlier in " + where, columns, [](double near) { return near; });
    for (const double bar : bars) {
      add(fmt::format("cells {} to the outlier's in {}",
                      bar == 1 ? "equal" : fmt::format("at least {:g}% of the way", 100 * bar), where),
          columns, [bar](double near) { return near >= bar ? 1.0 : 0.0; });
    }
  };
  add_each_way("all columns", first_indices(planted.width()), {1, 0.9, 0.75, 0.5});
  add_each_way("the numbers",
               indices_where(planted.width(), [&](std::size_t i) { return !planted.field(i).is_discrete(); }),
               {1, 0.9, 0.75, 0.5});
  for (std::size_t column = 0; column < std::min(planted.width(), most_single_columns); ++column)
    add_each_way(fmt::format("'{}'", planted.field(column).name), {column}, {0.75});
  std::array<double, 2> beyond{};
  for (std::size_t column = 0; column < planted.width(); ++column) {
    beyond[planted.field(column).is_discrete() ? 1 : 0] +=
        cells_beyond_the_crowd(planted.columns[column], data.tables[1].features.columns[column].values);
  }
  signs.emplace_back("numbers beyond the range of all rows but the outlier", beyond[0]);
  signs.emplace_back("levels that the outlier alone has", beyond[1]);
  return signs;
}

/// One sign's strengths in some of the runs.
struct GameRuns {
  std::vector<double> with;
  std::vector<double> without;
};

GameRuns runs_of_sign(std::span<const GameSigns> blocks, const std::string& name, bool choosing) {
  GameRuns runs;
  for (const GameSigns& block : blocks) {
    const auto sign = std::ranges::find(block, name, &GameSigns::value_type::first);
    for (std::size_t run = 0; run < game_block_runs; ++run) {
      if ((run < choosing_runs_in_block) != choosing) continue;
      (run % 2 == 0 ? runs.with : runs.without).push_back(sign == block.end() ? 0 : sign->second.at(run));
    }
  }
  return runs;
}

/// Says "present" above the threshold.
struct GameAttack {
  std::string sign;
  double threshold = 0;
  /// Whether the evidence is how rarely it says "absent" with the outlier, or else "present" without.
  bool rests_on_absence = false;
};

std::size_t alarms(const std::vector<double>& strengths, double threshold) {
  return std::ranges::count_if(strengths, [&](double strength) { return strength > threshold; });
}

/// Under (epsilon, delta)-privacy no event's chance with one table exceeds e^epsilon times that with the
/// other, plus delta. Runs are independent, so Clopper-Pearson limits bound both chances.
class GameBound {
 public:
  GameBound(std::size_t runs, double delta, bool is_concentrated)
      : delta_(delta), is_concentrated_(is_concentrated), rates_(tabulate(runs + 1, [&](std::size_t hits) {
          return clopper_pearson(static_cast<double>(hits), static_cast<double>(runs), game_level / 2);
        })) {}

  /// The least e^epsilon that the counts allow.
  [[nodiscard]] double ratio(std::size_t often, std::size_t seldom) const {
    const double p = rates_[often].low;
    const double q = rates_[seldom].high;
    if (!is_concentrated_ || p <= q) return (p - delta_) / q;
    // Rho is at least the Kullback-Leibler divergence of the two chances, which grows as they move apart.
    const double rho = p * std::log(p / q) + (1 - p) * std::log((1 - p) / (1 - q));
    return std::max((p - delta_) / q, std::exp(epsilon_for(rho, delta_)));
  }

  [[nodiscard]] double ratio(const GameAttack& attack, const GameRuns& runs) const {
    const std::size_t with = alarms(runs.with, attack.threshold);
    const std::size_t without = alarms(runs.without, attack.threshold);
    return attack.rests_on_absence ? ratio(runs.without.size() - without, runs.with.size() - with)
                                   : ratio(with, without);
  }

 private:
  double delta_;
  bool is_concentrated_;
  std::vector<Estimate> rates_;
};

GameAttack choose_attack(std::span<const GameSigns> blocks, double delta, bool is_concentrated) {
  const GameBound bound(blocks.size() * choosing_runs_in_block / 2, delta, is_concentrated);
  GameAttack best;
  double best_ratio = -HUGE_VAL;
  for (const auto& [name, unused] : blocks[0]) {
    const GameRuns runs = runs_of_sign(blocks, name, true);
    std::vector<double> seen = runs.with;
    seen.insert(seen.end(), runs.without.begin(), runs.without.end());
    std::ranges::sort(seen);
    seen.erase(std::unique(seen.begin(), seen.end()), seen.end());
    for (std::size_t i = 0; i < seen.size(); i += 1 + seen.size() / 400) {
      for (const bool absence : {false, true}) {
        const GameAttack attack{name, std::midpoint(seen[i], seen[std::min(i + 1, seen.size() - 1)]),
                                absence};
        const double ratio = bound.ratio(attack, runs);
        if (ratio > best_ratio) std::tie(best, best_ratio) = std::pair(attack, ratio);
      }
    }
  }
  return best;
}

}  // namespace

GameSigns run_game(const GameTask& task, const Table& real, AuditOptions options, const JobTools& tools) {
  const GameTables tables = plant_outlier(real, options.columns, options.seed);
  options.columns = tables.columns;
  GameSigns signs;
  for (std::size_t run = 0; run < game_block_runs; ++run) {
    check_cancelled();
    const Table output =
        make_release(run % 2 == 0 ? tables.with : tables.without, output_factor * tables.without.rows(),
                     Random(options.seed, "game run", task.block * game_block_runs + run)(), task.outside,
                     options, tools)
            .table;
    if (output.rows() == 0) fail("the generator made no rows");
    for (const auto& [name, strength] : signs_of_outlier(tables, output)) {
      auto sign = std::ranges::find(signs, name, &GameSigns::value_type::first);
      if (sign == signs.end()) sign = signs.insert(sign, {name, std::vector<double>(game_block_runs)});
      sign->second[run] = strength;
    }
  }
  return signs;
}

EpsilonGame judge_game(std::span<const GameSigns> blocks, double claimed_epsilon, double claimed_delta,
                       bool is_concentrated) {
  const GameAttack attack = choose_attack(blocks, claimed_delta, is_concentrated);
  const GameRuns runs = runs_of_sign(blocks, attack.sign, false);
  const GameBound bound(runs.with.size(), claimed_delta, is_concentrated);
  const double lower_bound = std::log(std::max(1.0, bound.ratio(attack, runs)));
  return {.claimed_epsilon = claimed_epsilon,
          .claimed_delta = claimed_delta,
          .refuted = lower_bound > claimed_epsilon,
          .lower_bound = lower_bound,
          .confidence = 1 - game_level,
          .ceiling = std::log(std::max(1.0, bound.ratio(runs.with.size(), 0))),
          .attack = attack.sign,
          .choosing_runs = blocks.size() * choosing_runs_in_block / 2,
          .measuring_runs = runs.with.size(),
          .alarms_with = alarms(runs.with, attack.threshold),
          .alarms_without = alarms(runs.without, attack.threshold)};
}

}  // namespace synthwatch
