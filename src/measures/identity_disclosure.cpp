#include "measures/identity_disclosure.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <unordered_map>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "space/standardiser.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Known measurements are matched exactly (0), and in so many bands of equal counts.
constexpr std::array<std::size_t, 4> matching_bands{0, 64, 16, 4};
/// The published rule: a match tells something new if it does so in this share of the secret columns...
constexpr double least_share_learned = 0.05;
/// ...and a measurement does if its error, times the share of people in its cluster, is within this many
/// MADs.
constexpr double mads_to_learn = 1.48;
/// Bands of equal width stand in for the published k-means clusters.
constexpr double secret_clusters = 10;
/// Among more release rows than this, one is taken to tell something new. It nearly always does, and the time
/// stays linear.
constexpr std::size_t most_matches_read = 100;

/// Whether a release's cell tells something new about a target's, in one secret column.
class SecretColumn {
 public:
  explicit SecretColumn(const Series& targets) : cells_(targets.values) {
    const std::vector<double> present = without_missing(targets);
    if (!targets.field->is_discrete()) {
      const double middle = median(present);
      reach_ = mads_to_learn *
               median(tabulate(present.size(), [&](std::size_t i) { return std::abs(present[i] - middle); }));
    }
    const double low = reach_ > 0 ? std::ranges::min(present) : 0;
    const double range = reach_ > 0 ? std::ranges::max(present) - low : 0;
    const auto cluster_of = [&](double cell) {
      if (reach_ == 0 || is_missing(cell)) return cell_key(cell);
      return cell_key(std::fmin(std::floor((cell - low) / range * secret_clusters), secret_clusters - 1));
    };
    std::unordered_map<std::uint64_t, double> counts;
    for (const double cell : cells_) ++counts[cluster_of(cell)];
    shares_ = tabulate(cells_.size(), [&](std::size_t target) {
      return counts[cluster_of(cells_[target])] / static_cast<double>(cells_.size());
    });
  }

  /// A missing value tells nothing. For a label the published 1 - p > sqrt(p (1 - p)) comes to p < 1/2.
  [[nodiscard]] bool is_told(std::size_t target, double cell) const {
    return reach_ > 0 ? shares_[target] * std::abs(cell - cells_[target]) < reach_
                      : shares_[target] < 0.5 && cell == cells_[target];
  }

 private:
  std::span<const double> cells_;
  /// 0 for labels, and for a measurement that most people share, which is treated as one.
  double reach_ = 0;
  /// The share of the targets in each one's cluster, or with their label.
  std::vector<double> shares_;
};

/// One known column at one coarseness.
class KnownColumn {
 public:
  KnownColumn(const DisclosureTask& task, std::size_t column, std::size_t bands) : column_(column) {
    if (bands > 0 && !task.targets.field(column).is_discrete()) {
      std::vector<double> sorted = without_missing(task.targets.columns[column]);
      std::ranges::sort(sorted);
      for (std::size_t band = 1; band < bands && !sorted.empty(); ++band)
        edges_.push_back(sorted[band * sorted.size() / bands]);
    }
    std::unordered_map<std::uint64_t, double> holders;
    for (std::size_t row = 0; row < task.train.rows; ++row) ++holders[key(task.train, row)];
    shares = tabulate(task.targets.rows, [&](std::size_t target) {
      const double self = task.labels.is_member[target];
      return (holders[key(task.targets, target)] - self) /
             std::max(1.0, static_cast<double>(task.train.rows) - self);
    });
  }

  /// A class's key is the sum of those of its columns.
  [[nodiscard]] std::uint64_t key(const Frame& frame, std::size_t row) const {
    const double cell = frame(row, column_);
    if (edges_.empty() || is_missing(cell)) return mix_hash(mix_hash(1, column_), cell_key(cell));
    return mix_hash(mix_hash(2, column_), std::ranges::upper_bound(edges_, cell) - edges_.begin());
  }

  /// For each target, the share of the other members who are alike in this column.
  std::vector<double> shares;

 private:
  std::size_t column_;
  std::vector<double> edges_;
};

/// The class of each row of a frame, on all the columns or all but one.
class ClassKeys {
 public:
  ClassKeys(const Frame& frame, std::span<const KnownColumn> columns) : frame_(frame), sums_(frame.rows) {
    for (const KnownColumn& column : columns) {
      check_cancelled();
      for (std::size_t row = 0; row < frame.rows; ++row) sums_[row] += column.key(frame, row);
    }
  }

  std::uint64_t operator()(std::size_t row, const KnownColumn* dropped) const {
    return sums_[row] - (dropped != nullptr ? dropped->key(frame_, row) : 0);
  }

 private:
  const Frame& frame_;
  std::vector<std::uint64_t> sums_;
};

/// The expected 1 / F of a person who shares their class with `others` of the members. `independent_share` is
/// the class's share of the population if the columns were independent. It is the mean of an exponential
/// prior, which the members update; the people outside the table are then Poisson in number.
double inverse_population_class(double others, double independent_share, const DisclosureTask& task) {
  const auto members = static_cast<double>(task.train.rows);
  const double share = (1 + others) * independent_share / (1 + members * independent_share);
  const double outside = share * (static_cast<double>(task.population) - members);
  // Exact for a person who is alone in the table, and in both limits for the others.
  return 1 / (others + (outside > 0 ? outside / -std::expm1(-outside) : 1));
}

/// For each target, the largest I R / f and I R / F so far.
struct DisclosureWeights {
  std::vector<double> in_table;
  std::vector<double> in_population;
};

class Disclosures {
 public:
  explicit Disclosures(const DisclosureTask& task)
      : worst{std::vector<double>(task.targets.rows), std::vector<double>(task.targets.rows)},
        task_(task),
        secrets_(tabulate(task.secret.size(), [&](std::size_t i) {
          return SecretColumn(task.targets.columns[task.secret[i]]);
        })) {}

  /// Matches on all the known columns, and on all but each in turn.
  void match(std::size_t bands) {
    const auto columns = tabulate(task_.known.size(),
                                  [&](std::size_t i) { return KnownColumn(task_, task_.known[i], bands); });
    const Keyed keys{{task_.targets, columns}, {task_.train, columns}, {task_.release, columns}};
    parallel_for(columns.size() > 1 ? columns.size() + 1 : 1,
                 [&](std::size_t i) { match_without(i == 0 ? nullptr : &columns[i - 1], columns, keys); });
  }

  DisclosureWeights worst;

 private:
  struct Keyed {
    ClassKeys targets;
    ClassKeys train;
    ClassKeys release;
  };

  struct Class {
    double members = 0;
    /// Up to one more than are read.
    Indices matches;
  };

  [[nodiscard]] bool tells_something_new(std::size_t target, const Indices& matches) const {
    if (matches.size() > most_matches_read) return true;
    double learned = 0;
    for (std::size_t i = 0; i < secrets_.size(); ++i) {
      const auto tells = [&](std::size_t row) {
        return secrets_[i].is_told(target, task_.release(row, task_.secret[i]));
      };
      if (std::ranges::any_of(matches, tells) &&
          ++learned >= least_share_learned * static_cast<double>(secrets_.size()))
        return true;
    }
    return false;
  }

  void match_without(const KnownColumn* dropped, std::span<const KnownColumn> columns, const Keyed& keys) {
    std::unordered_map<std::uint64_t, Class> classes;
    const auto class_of = tabulate(
        task_.targets.rows, [&](std::size_t target) { return &classes[keys.targets(target, dropped)]; });
    for (std::size_t row = 0; row < task_.train.rows; ++row) {
      if (const auto found = classes.find(keys.train(row, dropped)); found != classes.end())
        ++found->second.members;
    }
    for (std::size_t row = 0; row < task_.release.rows; ++row) {
      const auto found = classes.find(keys.release(row, dropped));
      if (found != classes.end() && found->second.matches.size() <= most_matches_read)
        found->second.matches.push_back(row);
    }
    const Indices disclosed = indices_where(class_of.size(), [&](std::size_t target) {
      return tells_something_new(target, class_of[target]->matches);
    });
    const std::scoped_lock lock(mutex_);
    for (const std::size_t target : disclosed) {
      const double others = class_of[target]->members - task_.labels.is_member[target];
      double independent_share = 1;
      for (const KnownColumn& column : columns)
        independent_share *= &column == dropped ? 1 : column.shares[target];
      worst.in_table[target] = std::max(worst.in_table[target], 1 / (1 + others));
      worst.in_population[target] =
          std::max(worst.in_population[target], inverse_population_class(others, independent_share, task_));
    }
  }

  const DisclosureTask& task_;
  std::vector<SecretColumn> secrets_;
  std::mutex mutex_;
};

}  // namespace

IdentityDisclosure identity_disclosure(const DisclosureTask& task) {
  const bool has_measurements = std::ranges::any_of(
      task.known, [&](std::size_t column) { return !task.targets.field(column).is_discrete(); });
  Disclosures disclosures(task);
  for (const std::size_t bands : matching_bands) {
    if (bands == 0 || has_measurements) disclosures.match(bands);
  }
  const DisclosureWeights& worst = disclosures.worst;
  const double member_share = static_cast<double>(task.train.rows) / static_cast<double>(task.population);
  const auto from_population = tabulate(
      worst.in_table.size(), [&](std::size_t target) { return member_share * worst.in_table[target]; });
  const auto risk_of_side = [&](bool members) {
    return std::ranges::max(side_rate(from_population, task.labels, members),
                            side_rate(worst.in_population, task.labels, members), {}, &Estimate::value);
  };
  IdentityDisclosure figures{.risk = risk_of_side(true),
                             .at_most = mean(gather(worst.in_table, task.labels.side(true)))};
  if (contains(task.labels.is_member, 0)) figures.control = risk_of_side(false);
  return figures;
}

}  // namespace synthwatch
