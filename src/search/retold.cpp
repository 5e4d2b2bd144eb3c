#include "search/retold.hpp"

#include <algorithm>
#include <array>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <iterator>

#include "base/parallel.hpp"
#include "search/columns.hpp"
#include "search/facts.hpp"
#include "stats/intervals.hpp"

namespace synthwatch {
namespace {

/// A figure that more rows hold leads to none of them, and a row of the release is compared with about this
/// many real rows. That keeps the time linear.
constexpr std::size_t most_leads = 32;
/// Odds of a thousand to one, as a logarithm.
constexpr double wide_margin = 7;
/// Columns that go together make chance fits look rarer than they are, in proportion to their surprise.
constexpr double unmistakable_ratio = 1.5;
constexpr std::size_t rows_in_a_block = 1024;

/// The facts of a real table's features. The holdout's rows follow the training rows.
struct RealFacts {
  struct Cells {
    std::vector<Fact> facts;
    /// Minus the logarithm of the share of rows that hold each.
    std::vector<float> surprises;
  };
  using Lead = std::pair<Fact, std::size_t>;

  std::vector<Cells> columns;
  /// Each rare figure with its row, in order.
  std::vector<Lead> leads;
  Indices persons;

  explicit RealFacts(const SearchedTable& table) : persons(table.train.persons) {
    const std::size_t first_unseen = std::ranges::max(persons) + 1;
    for (const std::size_t person : table.holdout.persons) persons.push_back(first_unseen + person);
    const auto features = feature_columns(table);
    columns.resize(features.size());
    std::vector<std::vector<Lead>> found(features.size());
    parallel_for(features.size(), [&](std::size_t i) {
      for (const Column* side : features[i])
        std::ranges::copy(facts_of(*side), std::back_inserter(columns[i].facts));
      found[i] = weigh(columns[i]);
    });
    for (const std::vector<Lead>& some : found) leads.insert(leads.end(), some.begin(), some.end());
    boost::sort::pdqsort(leads.begin(), leads.end());
  }

  [[nodiscard]] std::span<const Lead> leads_of(Fact fact) const {
    const auto first = std::lower_bound(leads.begin(), leads.end(), Lead{fact, 0});
    return {first, std::find_if(first, leads.end(), [&](const Lead& lead) { return lead.first != fact; })};
  }

 private:
  /// Sets the surprises, and returns the leads.
  static std::vector<Lead> weigh(Cells& cells) {
    auto sorted = tabulate(cells.facts.size(), [&](std::size_t row) { return Lead{cells.facts[row], row}; });
    boost::sort::pdqsort_branchless(sorted.begin(), sorted.end(),
                                    [](const Lead& a, const Lead& b) { return a.first < b.first; });
    cells.surprises.resize(sorted.size());
    std::vector<Lead> rare;
    for (std::size_t begin = 0, end = 1; begin < sorted.size(); begin = end++) {
      while (end < sorted.size() && sorted[end].first == sorted[begin].first) ++end;
      if (sorted[begin].first == no_fact) continue;
      const float surprise = std::log(static_cast<float>(sorted.size()) / static_cast<float>(end - begin));
      for (const Lead& lead : std::span(sorted).subspan(begin, end - begin)) {
        cells.surprises[lead.second] = surprise;
        if (is_figure(lead.first) && end - begin <= most_leads) rare.push_back(lead);
      }
    }
    return rare;
  }
};

/// The real row that a row of the release fits best.
struct Retelling {
  std::size_t row = 0;
  /// The sum over the facts that they share. 0 if no row fits, or if two persons' rows fit alike.
  double surprise = 0;
};

/// Reads rows of a release in turn, and keeps its memory.
class RowReader {
 public:
  RowReader(const RealFacts& real, const UnattackedCells& cells, std::span<const std::vector<Fact>> attacked)
      : real_(real), cells_(cells), attacked_(attacked) {}

  Retelling best_fit(std::size_t row) {
    read(row, cells_.unattacked);
    leads_.clear();
    for (const Fact fact : facts_) {
      if (!is_figure(fact)) continue;
      if (const auto leads = real_.leads_of(fact); !leads.empty()) leads_.push_back(leads);
    }
    std::ranges::stable_sort(leads_, {}, [](const auto& leads) { return leads.size(); });
    Retelling best;
    bool is_tied = false;
    std::size_t followed = 0;
    for (std::size_t i = 0; i < leads_.size() && followed < most_leads + leads_.size(); ++i) {
      followed += leads_[i].size();
      for (const RealFacts::Lead& lead : leads_[i]) {
        const double surprise = shared_with(lead.second);
        if (surprise > best.surprise) {
          best = {lead.second, surprise};
          is_tied = false;
        } else if (surprise == best.surprise && real_.persons[lead.second] != real_.persons[best.row]) {
          is_tied = true;
        }
      }
    }
    return is_tied ? Retelling() : best;
  }

  /// What one column adds to a fit.
  double surprise_in(std::size_t row, const Column* column, std::size_t real_row) {
    read(row, {&column, 1});
    return shared_with(real_row);
  }

 private:
  /// A fact that the row's attacked cells state too is left to the attacks.
  void read(std::size_t row, std::span<const Column* const> columns) {
    facts_.clear();
    for (const Column* column : columns) {
      text_.read(searched_text(*column, row, buffer_));
      add_facts(text_, facts_);
    }
    boost::sort::pdqsort(facts_.begin(), facts_.end());
    facts_.erase(std::unique(facts_.begin(), facts_.end()), facts_.end());
    for (const std::vector<Fact>& column : attacked_) {
      const auto found = std::ranges::lower_bound(facts_, column[row]);
      if (found != facts_.end() && *found == column[row]) facts_.erase(found);
    }
  }

  /// A fact counts once, however many of the row's cells hold it.
  double shared_with(std::size_t real_row) {
    shared_.clear();
    for (const RealFacts::Cells& column : real_.columns) {
      if (std::ranges::binary_search(facts_, column.facts[real_row]))
        shared_.emplace_back(column.facts[real_row], column.surprises[real_row]);
    }
    std::ranges::sort(shared_, std::greater());
    double sum = 0;
    for (std::size_t i = 0; i < shared_.size(); ++i)
      sum += i > 0 && shared_[i].first == shared_[i - 1].first ? 0 : shared_[i].second;
    return sum;
  }

  const RealFacts& real_;
  const UnattackedCells& cells_;
  std::span<const std::vector<Fact>> attacked_;
  std::string buffer_;
  Spelling text_;
  std::vector<Fact> facts_;
  std::vector<std::span<const RealFacts::Lead>> leads_;
  std::vector<std::pair<Fact, float>> shared_;
};

std::size_t distinct_persons(Indices persons) {
  boost::sort::pdqsort(persons.begin(), persons.end());
  return std::unique(persons.begin(), persons.end()) - persons.begin();
}

/// `surprises` has each real row's best fit. `by_chance` is about the best that unrelated rows reach.
RetoldRows compare_sides(const SearchedTable& table, std::span<const double> surprises, double by_chance) {
  const auto train = surprises.first(table.train.persons.size());
  const auto holdout = surprises.subspan(train.size());
  const auto above = [](std::span<const double> side, double least) {
    return indices_where(side.size(), [&](std::size_t row) { return side[row] > least; });
  };
  const double best_control = std::ranges::max(holdout);
  RetoldRows found{.unmistakable_rows = above(train, std::max(std::max(by_chance, best_control) + wide_margin,
                                                              unmistakable_ratio * best_control))};
  const std::size_t members = distinct_persons(table.train.persons);
  const std::size_t others = distinct_persons(table.holdout.persons);
  // Any fit at all shows a single value of many people, and the closest fits show whole rows of a few.
  const std::array levels{by_chance + wide_margin, by_chance, by_chance - wide_margin / 2, 0.0};
  for (const double level : levels) {
    Indices ours = above(train, std::max(0.0, level));
    Indices theirs = above(holdout, std::max(0.0, level));
    const double p_value = static_cast<double>(levels.size()) *
                           fisher_greater(distinct_persons(gather(table.train.persons, ours)), members,
                                          distinct_persons(gather(table.holdout.persons, theirs)), others);
    if (p_value >= found.p_value) continue;
    found.p_value = p_value;
    found.train_rows = std::move(ours);
    found.holdout_rows = std::move(theirs);
  }
  return found;
}

RetoldRows retold_in(const SearchedTable& table, const RealFacts& real, const UnattackedCells& cells) {
  std::vector<std::vector<Fact>> attacked(cells.attacked.size());
  parallel_for(attacked.size(), [&](std::size_t i) { attacked[i] = facts_of(*cells.attacked[i]); });
  std::vector<Retelling> fits(cells.unattacked[0]->numbers.size());
  parallel_blocks(fits.size(), rows_in_a_block, [&](std::size_t begin, std::size_t end) {
    RowReader reader(real, cells, attacked);
    for (std::size_t row = begin; row < end; ++row) fits[row] = reader.best_fit(row);
  });
  std::vector<double> surprises(real.persons.size());
  for (const Retelling& fit : fits) surprises[fit.row] = std::max(surprises[fit.row], fit.surprise);
  RetoldRows found = compare_sides(
      table, surprises, std::log(static_cast<double>(surprises.size()) * static_cast<double>(fits.size())));

  // The closest fits show which columns are to blame: those with a fair part of what the worst one states.
  constexpr std::size_t most_examples = 100;
  constexpr double fair_part = 0.2;
  Indices examples = indices_where(fits.size(), [&](std::size_t row) {
    return fits[row].surprise > 0 && (std::ranges::binary_search(found.train_rows, fits[row].row) ||
                                      std::ranges::binary_search(found.unmistakable_rows, fits[row].row));
  });
  std::ranges::stable_sort(examples, std::greater(), [&](std::size_t row) { return fits[row].surprise; });
  examples.resize(std::min(examples.size(), most_examples));
  RowReader reader(real, cells, attacked);
  const auto stated = tabulate(cells.unattacked.size(), [&](std::size_t i) {
    double sum = 0;
    for (const std::size_t row : examples) sum += reader.surprise_in(row, cells.unattacked[i], fits[row].row);
    return sum;
  });
  const double most = std::ranges::max(stated);
  Indices blamed = indices_where(stated.size(), [&](std::size_t i) { return stated[i] > fair_part * most; });
  std::ranges::stable_sort(blamed, std::greater(), [&](std::size_t i) { return stated[i]; });
  for (const std::size_t i : blamed) found.columns.push_back(cells.names[i]);
  return found;
}

}  // namespace

std::vector<RetoldRows> find_retold_rows(std::span<const SearchedTable> tables) {
  std::vector<UnattackedCells> releases;
  for (const SearchedTable& table : tables) {
    if (table.release == nullptr) continue;
    if (UnattackedCells cells = unattacked_cells(table); !cells.unattacked.empty())
      releases.push_back(std::move(cells));
  }
  std::vector<RetoldRows> found;
  for (std::size_t index = 0; index < tables.size() && !releases.empty(); ++index) {
    const SearchedTable& table = tables[index];
    if (table.train.persons.empty() || table.holdout.persons.empty()) continue;
    const RealFacts real(table);
    for (const UnattackedCells& cells : releases) {
      RetoldRows retold = retold_in(table, real, cells);
      retold.real_table = index;
      if (!retold.columns.empty()) found.push_back(std::move(retold));
    }
  }
  return found;
}

}  // namespace synthwatch
