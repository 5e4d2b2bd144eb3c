#include "attacks/membership/models/networks.hpp"

#include <cmath>

#include "base/parallel.hpp"

namespace synthwatch {
namespace {

/// Families are chosen on at most so many rows of each table.
constexpr std::size_t most_family_rows = 4096;
/// Parents are sought among so many columns that share most information with the child.
constexpr std::size_t greedy_choices = 5;
constexpr std::size_t predictive_choices = 6;
/// A prediction given the parents is drawn towards the column's own shares by so many rows.
constexpr double prediction_prior = 2;

/// For each column the others that were studied with it, the one that shares most information first.
std::vector<Indices> partners_by_information(const BinnedTables& binned) {
  std::vector<ColumnPair> pairs = binned.pairs.pairs;
  std::ranges::stable_sort(pairs, std::greater(), &ColumnPair::information);
  std::vector<Indices> partners(binned.rows.columns.size());
  for (const ColumnPair& pair : pairs) {
    partners[pair.first].push_back(pair.second);
    partners[pair.second].push_back(pair.first);
  }
  return partners;
}

double entropy_sum(const Marginal& marginal) {
  double sum = 0;
  for (const Marginal::Cell& cell : marginal.cells) sum += count_log_count(cell.release);
  return sum;
}

class GreedyNetwork {
 public:
  explicit GreedyNetwork(const BinnedTables& binned)
      : release_(binned.rows.thinned(0, most_family_rows)),
        partners_(partners_by_information(binned)),
        is_placed_(partners_.size()),
        offers_(tabulate(partners_.size(), [&](std::size_t column) {
          return Offer{
              {column}, 0, entropy_sum(Marginal(release_, {column})) - count_log_count(release_.release)};
        })) {}

  /// Places the column with the best offer. The first is that of most entropy, which networks use most as a
  /// parent.
  Family place_next() {
    const Indices open = indices_where(offers_.size(), [&](std::size_t i) { return !is_placed_[i]; });
    const std::size_t next = std::ranges::max(
        open, {}, [&](std::size_t i) { return std::pair(offers_[i].information, -offers_[i].alone); });
    is_placed_[next] = true;
    const Marginal first(release_, {next});
    // The children that are offered each second parent, so that the parents' marginal is counted once.
    std::vector<Indices> children(offers_.size());
    for (const std::size_t child : partners_[next]) {
      if (is_placed_[child]) continue;
      const Indices choices = placed_partners(child);
      if (!contains(choices, next)) continue;
      for (const std::size_t second : choices) {
        if (second != next || choices.size() == 1) children[second].push_back(child);
      }
    }
    for (std::size_t second = 0; second < children.size(); ++second) {
      if (children[second].empty()) continue;
      offer(first.split(release_.columns[second]), second == next ? Indices{next} : Indices{next, second},
            children[second]);
    }
    return offers_[next].family;
  }

 private:
  struct Offer {
    Family family;
    double information;
    /// Minus the column's entropy, times the rows.
    double alone;
  };

  [[nodiscard]] Indices placed_partners(std::size_t child) const {
    Indices placed;
    for (const std::size_t partner : partners_[child]) {
      if (is_placed_[partner] && placed.size() < greedy_choices) placed.push_back(partner);
    }
    return placed;
  }

  void offer(const Marginal& given, const Indices& parents, const Indices& children) {
    const double before = entropy_sum(given);
    for (const std::size_t child : children) {
      Offer& best = offers_[child];
      const double information = entropy_sum(given.split(release_.columns[child])) - before - best.alone;
      if (information > best.information) best = {{child, parents}, information, best.alone};
    }
  }

  CodedRows release_;
  std::vector<Indices> partners_;
  std::vector<bool> is_placed_;
  /// Each column's best family so far.
  std::vector<Offer> offers_;
};

/// Predicts one column of each release row from the candidates and the other release rows with the same
/// parents.
class Predictor {
 public:
  Predictor(const CodedRows& rows, std::size_t child) : child_(rows.columns[child]), priors_(child_.levels) {
    for (std::size_t row = rows.candidates; row < rows.rows(); ++row)
      priors_[child_.codes[row]] += prediction_prior / static_cast<double>(rows.release);
  }

  [[nodiscard]] double log_likelihood(const Marginal& given) const {
    double sum = 0;
    for (const Marginal::Cell& cell : given.split(child_).cells) {
      if (cell.release == 0) continue;
      const Marginal::Cell& parents = given.cells[cell.parent];
      sum += cell.release * std::log((cell.release - 1 + cell.candidates + priors_[cell.code]) /
                                     (parents.release - 1 + parents.candidates + prediction_prior));
    }
    return sum;
  }

 private:
  const CodedColumn& child_;
  std::vector<double> priors_;
};

/// Tries each choice and each pair of them, then a third parent with the best pair.
Indices best_parents(const CodedRows& rows, std::size_t child, std::span<const std::size_t> choices) {
  using Scored = std::pair<double, Indices>;
  const Predictor predictor(rows, child);
  const Marginal whole(rows, {});
  Scored best{predictor.log_likelihood(whole), {}};
  Scored best_pair{-HUGE_VAL, {}};
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const Marginal one = whole.split(rows.columns[choices[i]]);
    best = std::max(best, {predictor.log_likelihood(one), {choices[i]}});
    for (const std::size_t second : choices.first(i))
      best_pair = std::max(best_pair,
                           {predictor.log_likelihood(one.split(rows.columns[second])), {choices[i], second}});
  }
  if (best_pair.second.empty()) return best.second;
  best = std::max(best, best_pair);
  const Indices& pair = best_pair.second;
  const Marginal two(rows, pair);
  for (const std::size_t third : choices) {
    if (!contains(pair, third))
      best = std::max(best,
                      {predictor.log_likelihood(two.split(rows.columns[third])), {pair[0], pair[1], third}});
  }
  return best.second;
}

}  // namespace

std::vector<Family> tree_families(const BinnedTables& binned) {
  const std::vector<Indices> neighbours = spanning_forest(binned.pairs.pairs, binned.rows.columns.size());
  std::vector<Family> families;
  std::vector<bool> is_reached(neighbours.size());
  for (std::size_t root = 0; root < neighbours.size(); ++root) {
    if (is_reached[root]) continue;
    families.push_back({root});
    for (std::size_t i = families.size() - 1; i < families.size(); ++i) {
      const std::size_t parent = families[i].child;
      is_reached[parent] = true;
      for (const std::size_t child : neighbours[parent]) {
        if (!is_reached[child]) families.push_back({child, {parent}});
      }
    }
  }
  return families;
}

std::vector<Family> greedy_families(const BinnedTables& binned) {
  GreedyNetwork network(binned);
  return tabulate(binned.rows.columns.size(), [&](std::size_t) { return network.place_next(); });
}

std::vector<Family> predictive_families(const BinnedTables& binned) {
  const CodedRows rows = binned.rows.thinned(most_family_rows, most_family_rows);
  const std::vector<Indices> partners = partners_by_information(binned);
  std::vector<Family> families(partners.size());
  parallel_for(families.size(), [&](std::size_t child) {
    const std::span<const std::size_t> all(partners[child]);
    families[child] = {child, best_parents(rows, child, all.first(std::min(all.size(), predictive_choices)))};
  });
  return families;
}

}  // namespace synthwatch
