// A generator's counts leak only in its own bins: a row that is counted in the wrong cell gives no evidence.

#include "attacks/membership/models/bins.hpp"

#include <array>
#include <cmath>

#include "attacks/membership/models/grids.hpp"
#include "base/parallel.hpp"
#include "base/sorted.hpp"
#include "space/sampling.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Every number of bins in this range is tried, and the round ones beyond.
constexpr std::size_t fewest_bins = 4;
constexpr std::size_t most_consecutive_bins = 32;
constexpr std::array<std::size_t, 6> round_bins{35, 40, 50, 60, 64, 100};
/// The bins in which links between columns are first sought.
constexpr std::size_t first_bins = 8;
/// So many columns are tried on every grid. The others get the grid that suits those best.
constexpr std::size_t most_voters = 32;
/// If this share of them prefer that grid to those beside it, all columns get it. Chance gives a third.
constexpr double unanimous_share = 0.7;
/// Otherwise a column gets a grid of its own if that is likelier by more than the choice among all grids
/// explains.
constexpr double dissent_margin = 8;
/// Quantiles are only near the generator's edges until they are adjusted, which gains about this much for
/// each.
constexpr double gain_of_exact_edge = 3;
constexpr std::size_t binning_rounds = 2;
/// A release with under this share of the new values that real rows would have reuses real ones.
constexpr double most_new_values = 0.25;
/// A column is judged by its strongest links.
constexpr std::size_t most_links = 3;
/// The rarest levels beyond this many share a code.
constexpr std::size_t most_levels = 128;

const std::vector<BinGrid>& possible_grids() {
  static const std::vector<BinGrid> grids = [] {
    std::vector<BinGrid> all;
    for (const BinGrid::Spacing spacing : {BinGrid::Spacing::equal_widths, BinGrid::Spacing::equal_counts}) {
      for (std::size_t bins = fewest_bins; bins <= most_consecutive_bins; ++bins)
        all.push_back({spacing, bins});
      for (const std::size_t bins : round_bins) all.push_back({spacing, bins});
    }
    all.push_back({BinGrid::Spacing::free, 0});
    return all;
  }();
  return grids;
}

/// A bin for each of these values, with the edges halfway between.
Edges edges_between(const std::vector<double>& values) {
  Edges edges{-HUGE_VAL};
  for (std::size_t i = 1; i < values.size(); ++i) edges.push_back(std::midpoint(values[i - 1], values[i]));
  edges.push_back(HUGE_VAL);
  return edges;
}

/// One column of both tables.
class ColumnToBin {
 public:
  ColumnToBin() = default;
  ColumnToBin(const Series& candidates, const Series& release, const Indices& release_rows)
      : real_(&candidates.values),
        synthetic_(&release.values),
        release_rows_(&release_rows),
        kind_(candidates.field->kind) {
    if (kind_ == FieldKind::category) return;
    candidates_ = sorted_sample(*real_, 0);
    release_ = sorted_sample(gather(*synthetic_, release_rows), real_->size());
    is_whole_ = std::ranges::all_of(release_.values, [](double value) { return value == std::floor(value); });
    const std::vector<double> real = distinct_values(candidates_.values);
    std::vector<double> synthetic = distinct_values(release_.values);
    distinct_ = real.size();
    if (kind_ == FieldKind::code) {
      own_bins_ = edges_between(real);
    } else if (real.empty() || synthetic.size() < 2 ||
               (synthetic.size() <= round_bins.back() && 2 * synthetic.size() <= real.size() &&
                4 * synthetic.size() <= release_.values.size())) {
      // The generator writes one value for each bin, such as its middle.
      own_bins_ = edges_between(synthetic);
    }
  }

  [[nodiscard]] bool needs_grid() const { return kind_ != FieldKind::category && own_bins_.empty(); }

  [[nodiscard]] CodedColumn first_codes() const {
    if (kind_ == FieldKind::category) return level_codes();
    return codes(needs_grid() ? quantile_edges(candidates_, release_, first_bins) : own_bins_);
  }

  /// Of the release's values, those that no candidate has, and as many as real rows would have.
  [[nodiscard]] std::pair<double, double> new_values() const {
    const std::vector<double>& real = candidates_.values;
    const auto seen = std::ranges::count_if(
        release_.values, [&](double value) { return !std::ranges::binary_search(real, value); });
    const Indices alone = indices_where(real.size(), [&](std::size_t i) {
      return (i == 0 || real[i - 1] != real[i]) && (i + 1 == real.size() || real[i + 1] != real[i]);
    });
    return {seen,
            static_cast<double>(alone.size() * release_.values.size()) / static_cast<double>(real.size())};
  }

  [[nodiscard]] BinJudge judge(const CodedRows& rows, const Indices& linked, bool reuses_values) const {
    const Filling fresh = is_whole_ ? Filling::whole_numbers : Filling::evenly;
    return {candidates_, release_, reuses_values ? Filling::real_values : fresh,
            tabulate(std::min(linked.size(), most_links),
                     [&](std::size_t i) { return &rows.columns[linked[i]]; })};
  }

  [[nodiscard]] CodedColumn codes_on(BinGrid grid, const BinJudge& judge) const {
    // Generators leave a column alone if it has no more values than bins.
    if (distinct_ <= grid.bins) return codes(edges_between(distinct_values(candidates_.values)));
    Edges edges = judge.best(grid).edges;
    return codes(grid.spacing == BinGrid::Spacing::equal_widths ? edges : judge.adjusted(std::move(edges)));
  }

 private:
  /// Evenly spaced rows, and the lowest and highest, which a generator may have taken as its range.
  static SortedValues sorted_sample(const std::vector<double>& cells, std::size_t first_row) {
    Indices rows = indices_where(cells.size(), [&](std::size_t row) { return !is_missing(cells[row]); });
    if (rows.size() > most_judged_values) {
      const auto ends = std::ranges::minmax(rows, {}, [&](std::size_t row) { return cells[row]; });
      rows = gather(rows, evenly_spaced(0, rows.size(), most_judged_values - 2));
      rows.insert(rows.end(), {ends.min, ends.max});
    }
    rows = gather(rows, ascending_order(gather(cells, rows)));
    return {gather(cells, rows), tabulate(rows.size(), [&](std::size_t i) { return first_row + rows[i]; })};
  }

  template <class CodeOf>
  [[nodiscard]] CodedColumn code_each(const CodeOf& code_of) const {
    const auto codes_of = [&](const std::vector<double>& cells) {
      return tabulate(cells.size(),
                      [&](std::size_t row) { return static_cast<std::uint8_t>(code_of(cells[row])); });
    };
    CodedColumn coded{codes_of(*real_)};
    const std::vector<std::uint8_t> released = gather(codes_of(*synthetic_), *release_rows_);
    coded.codes.insert(coded.codes.end(), released.begin(), released.end());
    coded.levels = std::ranges::max(coded.codes) + 1;
    return coded;
  }

  [[nodiscard]] CodedColumn codes(const Edges& edges) const {
    const std::span<const double> inner =
        std::span(edges).subspan(1, std::max<std::size_t>(edges.size(), 2) - 2);
    return code_each(
        [&](double cell) { return is_missing(cell) ? edges.size() - 1 : count_up_to(inner, cell); });
  }

  /// The commonest level has code 0.
  [[nodiscard]] CodedColumn level_codes() const {
    const auto level_of = [](double cell) {
      return is_missing(cell) ? 0 : static_cast<std::size_t>(cell) + 1;
    };
    std::vector<double> minus_counts;
    for (const std::vector<double>* cells : {real_, synthetic_}) {
      for (const double cell : *cells) {
        minus_counts.resize(std::max(minus_counts.size(), level_of(cell) + 1));
        --minus_counts[level_of(cell)];
      }
    }
    const Indices order = ascending_order(minus_counts);
    Indices code_of(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) code_of[order[i]] = std::min(i, most_levels - 1);
    return code_each([&](double cell) { return code_of[level_of(cell)]; });
  }

  const std::vector<double>* real_ = nullptr;
  const std::vector<double>* synthetic_ = nullptr;
  const Indices* release_rows_ = nullptr;
  FieldKind kind_ = FieldKind::category;
  SortedValues candidates_;
  SortedValues release_;
  bool is_whole_ = false;
  std::size_t distinct_ = 0;
  /// Set if the column's values are bins already.
  Edges own_bins_;
};

/// The columns that each is linked with. Rough bins flatter columns of many levels, so the bias is taken off.
std::vector<Indices> links_between(const CodedRows& rows) {
  std::vector<ColumnPair> pairs = study_pairs(rows.thinned(0, most_judged_values), 0).pairs;
  for (ColumnPair& pair : pairs) pair.information -= pair.bias;
  return spanning_forest(std::move(pairs), rows.columns.size());
}

/// Whether the generator fills its bins with real values.
bool reuses_values(const std::vector<ColumnToBin>& columns, const Indices& voters) {
  double seen = 0;
  double expected = 0;
  for (const std::size_t voter : voters) {
    const std::pair<double, double> counts = columns[voter].new_values();
    seen += counts.first;
    expected += counts.second;
  }
  return seen < most_new_values * expected;
}

/// The log likelihood of each possible grid.
std::vector<double> votes_of(const BinJudge& judge) {
  return tabulate(possible_grids().size(),
                  [&](std::size_t i) { return judge.best(possible_grids()[i]).log_likelihood; });
}

std::size_t place_of_best(std::span<const double> votes) {
  return std::ranges::max_element(votes) - votes.begin();
}

/// Each column's place in `possible_grids`.
struct GridChoice {
  Indices grids;
  /// Whether the generator clearly cuts all columns alike.
  bool is_unanimous = false;
};

/// Only the voters have votes.
GridChoice choose_grids(const std::vector<std::vector<double>>& votes, const Indices& voters) {
  std::vector<double> totals(possible_grids().size() - 1);  // Free edges are never common.
  for (const std::size_t voter : voters)
    std::transform(totals.begin(), totals.end(), votes[voter].begin(), totals.begin(), std::plus());
  const std::size_t common = place_of_best(totals);
  // Noise can make a quite different grid likelier than the true one, but seldom one with a bin more or less.
  const auto agreeing = std::ranges::count_if(voters, [&](std::size_t voter) {
    const std::vector<double>& own = votes[voter];
    return (common == 0 || own[common] >= own[common - 1]) &&
           (common + 1 == totals.size() || own[common] >= own[common + 1]);
  });
  const BinGrid& grid = possible_grids()[common];
  const double margin = dissent_margin + (grid.spacing == BinGrid::Spacing::equal_counts
                                              ? gain_of_exact_edge * static_cast<double>(grid.bins)
                                              : 0);
  GridChoice choice{Indices(votes.size(), common),
                    static_cast<double>(agreeing) >= unanimous_share * static_cast<double>(voters.size())};
  for (const std::size_t voter : voters) {
    const std::size_t own = place_of_best(votes[voter]);
    if (!choice.is_unanimous && votes[voter][own] > votes[voter][common] + margin) choice.grids[voter] = own;
  }
  return choice;
}

}  // namespace

CodedRows recover_bins(const Frame& candidates, const Frame& release) {
  std::vector<ColumnToBin> columns(candidates.width());
  CodedRows rows{candidates.rows, release.rows, std::vector<CodedColumn>(columns.size()),
                 sample_by_content(release, 0)};
  parallel_for(columns.size(), [&](std::size_t i) {
    columns[i] = {candidates.columns[i], release.columns[i], rows.release_rows};
    rows.columns[i] = columns[i].first_codes();
  });
  const Indices numbers =
      indices_where(columns.size(), [&](std::size_t i) { return columns[i].needs_grid(); });
  if (numbers.empty()) return rows;
  const Indices voters = gather(numbers, evenly_spaced(0, numbers.size(), most_voters));
  const bool reuses = reuses_values(columns, voters);

  GridChoice choice;
  // Better bins show the links more clearly, and those the edges.
  for (std::size_t round = 0; round < binning_rounds; ++round) {
    const CodedRows before = rows;
    const std::vector<Indices> links = links_between(before);
    const auto judge = [&](std::size_t column) {
      return columns[column].judge(before, links[column], reuses);
    };
    if (!choice.is_unanimous) {
      std::vector<std::vector<double>> votes(columns.size());
      parallel_for(voters.size(), [&](std::size_t i) { votes[voters[i]] = votes_of(judge(voters[i])); });
      choice = choose_grids(votes, voters);
    }
    parallel_for(numbers.size(), [&](std::size_t i) {
      const std::size_t column = numbers[i];
      rows.columns[column] = columns[column].codes_on(possible_grids()[choice.grids[column]], judge(column));
    });
  }
  return rows;
}

}  // namespace synthwatch
