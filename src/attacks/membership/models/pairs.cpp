#include "attacks/membership/models/pairs.hpp"

#include <cmath>

#include "base/parallel.hpp"
#include "kernels/product.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// Every pair of 64 columns is studied. Wider tables get about as many pairs, or a few for each column.
constexpr std::size_t pair_allowance = 4096;
constexpr std::size_t fewest_partners = 6;
/// Correlations among so many release rows suffice to choose partners.
constexpr std::size_t correlated_rows = 512;
/// Pairs are summed in this many parts, whatever the threads, so that the rounding is always the same.
constexpr std::size_t pair_parts = 8;
/// A pair's weight is 0 up to the z score that chance often gives, and 1 this much above it.
constexpr double chance_fit = 2;
constexpr double full_fit = 4;

/// A row for each column: its codes in some release rows, centred and of length 1.
Matrix<float> unit_columns(const CodedRows& rows) {
  const CodedRows sample = rows.thinned(0, correlated_rows);
  Matrix<float> units(sample.columns.size(), sample.release);
  for (std::size_t i = 0; i < units.rows(); ++i) {
    const std::vector<double> codes(sample.columns[i].codes.begin(), sample.columns[i].codes.end());
    const double centre = mean(codes);
    const double length = standard_deviation(codes) * std::sqrt(codes.size());
    for (std::size_t row = 0; row < codes.size() && length > 0; ++row)
      units(i, row) = static_cast<float>((codes[row] - centre) / length);
  }
  return units;
}

std::vector<ColumnPair> pairs_to_study(const CodedRows& rows) {
  const std::size_t width = rows.columns.size();
  const std::size_t partners = std::max(pair_allowance / std::max<std::size_t>(width, 1), fewest_partners);
  std::vector<std::pair<std::size_t, std::size_t>> chosen;
  const Matrix<float> units = unit_columns(rows);
  const Matrix<float> correlations = multiply(units, units.transposed());
  for (std::size_t column = 0; column < width; ++column) {
    Indices others = indices_where(width, [&](std::size_t other) { return other != column; });
    const std::size_t count = std::min(partners, others.size());
    std::ranges::partial_sort(
        others, others.begin() + static_cast<std::ptrdiff_t>(count), {},
        [&](std::size_t other) { return std::pair(-std::abs(correlations(column, other)), other); });
    for (std::size_t i = 0; i < count; ++i) chosen.emplace_back(std::minmax(column, others[i]));
  }
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return tabulate(chosen.size(), [&](std::size_t i) {
    return ColumnPair{chosen[i].first, chosen[i].second};
  });
}

/// The counts of both tables, in the order of the codes.
struct Tally {
  std::vector<std::uint32_t> candidates;
  std::vector<std::uint32_t> release;

  template <class CellOf>
  Tally(const CodedRows& rows, std::size_t cells, const CellOf& cell_of) : candidates(cells), release(cells) {
    for (std::size_t row = 0; row < rows.candidates; ++row) ++candidates[cell_of(row)];
    for (std::size_t row = rows.candidates; row < rows.rows(); ++row) ++release[cell_of(row)];
  }

  [[nodiscard]] std::vector<double> evidence(double ratio) const {
    return tabulate(candidates.size(), [&](std::size_t cell) {
      if (candidates[cell] == 0) return 0.0;
      return std::log((release[cell] + count_prior) / ((candidates[cell] - 1) * ratio + count_prior));
    });
  }
  [[nodiscard]] double release_entropy_sum() const {
    return std::transform_reduce(release.begin(), release.end(), 0.0, std::plus(), count_log_count);
  }
  [[nodiscard]] double release_cells() const {
    return static_cast<double>(release.size() - std::ranges::count(release, 0U));
  }
};

/// The z score that both tables depart from independence in the same cells. It is high for the pairs that the
/// generator measured, and also for those that it reproduces by way of others.
double fit_of(const CodedRows& rows, const Tally& joint, const Tally& first, const Tally& second) {
  double sum = 0;
  double squares = 0;
  std::size_t cell = 0;
  for (std::size_t i = 0; i < first.release.size(); ++i) {
    const double real_share = first.candidates[i] / static_cast<double>(rows.candidates);
    const double synthetic_share = first.release[i] / static_cast<double>(rows.release);
    for (std::size_t j = 0; j < second.release.size(); ++j, ++cell) {
      const double real = real_share * second.candidates[j];
      const double synthetic = synthetic_share * second.release[j];
      const double product = (joint.candidates[cell] - real) * (joint.release[cell] - synthetic) /
                             std::sqrt((real + count_prior) * (synthetic + count_prior));
      sum += product;
      squares += product * product;
    }
  }
  return squares > 0 ? sum / std::sqrt(squares) : 0;
}

class PairCounter {
 public:
  explicit PairCounter(const CodedRows& rows) : rows_(rows) {
    for (const CodedColumn& column : rows.columns) {
      singles_.emplace_back(rows, column.levels, [&](std::size_t row) { return column.codes[row]; });
      evidence_.push_back(singles_.back().evidence(rows.ratio()));
    }
  }

  [[nodiscard]] std::vector<double> singles(std::size_t targets) const {
    std::vector<double> sums(targets);
    for (std::size_t i = 0; i < evidence_.size(); ++i) {
      for (std::size_t row = 0; row < targets; ++row) sums[row] += evidence_[i][rows_.columns[i].codes[row]];
    }
    return sums;
  }

  /// Fills in the pair's figures, and adds its evidence to the sums.
  void study(ColumnPair& pair, PairStudy& sums) const {
    const CodedColumn& first = rows_.columns[pair.first];
    const CodedColumn& second = rows_.columns[pair.second];
    const auto cell_of = [&](std::size_t row) {
      return first.codes[row] * second.levels + second.codes[row];
    };
    const Tally joint(rows_, first.levels * second.levels, cell_of);
    const Tally& a = singles_[pair.first];
    const Tally& b = singles_[pair.second];
    pair.information = joint.release_entropy_sum() - a.release_entropy_sum() - b.release_entropy_sum() +
                       count_log_count(rows_.release);
    pair.bias = (joint.release_cells() - a.release_cells() - b.release_cells() + 1) / 2;  // Miller and Madow.
    if (sums.all_pairs.empty()) return;

    const double weight = std::max(0.0, fit_of(rows_, joint, a, b) - chance_fit) / full_fit;
    const std::vector<double> evidence = joint.evidence(rows_.ratio());
    for (std::size_t row = 0; row < sums.all_pairs.size(); ++row) {
      const double both = evidence[cell_of(row)];
      const double added =
          both - evidence_[pair.first][first.codes[row]] - evidence_[pair.second][second.codes[row]];
      sums.all_pairs[row] += both;
      sums.interactions[row] += added;
      sums.kept_interactions[row] += weight * added;
    }
  }

 private:
  const CodedRows& rows_;
  std::vector<Tally> singles_;
  std::vector<std::vector<double>> evidence_;
};

}  // namespace

PairStudy study_pairs(const CodedRows& rows, std::size_t targets) {
  const PairCounter counter(rows);
  const std::vector<double> singles = counter.singles(targets);
  const std::vector<double> zeros(targets);
  PairStudy study{pairs_to_study(rows), singles, singles, singles, singles};
  std::vector<PairStudy> parts(pair_parts, {{}, {}, zeros, zeros, zeros});
  parallel_for(pair_parts, [&](std::size_t part) {
    for (std::size_t i = part; i < study.pairs.size(); i += pair_parts) {
      check_cancelled();
      counter.study(study.pairs[i], parts[part]);
    }
  });
  for (const PairStudy& part : parts) {
    for (const auto sums : {&PairStudy::all_pairs, &PairStudy::interactions, &PairStudy::kept_interactions})
      std::ranges::transform(study.*sums, part.*sums, (study.*sums).begin(), std::plus());
  }
  return study;
}

std::vector<Indices> spanning_forest(std::vector<ColumnPair> pairs, std::size_t columns) {
  // Kruskal's method.
  std::ranges::stable_sort(pairs, std::greater(), &ColumnPair::information);
  Indices tree_of = first_indices(columns);
  std::vector<Indices> neighbours(columns);
  for (const ColumnPair& pair : pairs) {
    const std::size_t absorbed = tree_of[pair.first];
    const std::size_t kept = tree_of[pair.second];
    if (absorbed == kept) continue;
    std::ranges::replace(tree_of, absorbed, kept);
    neighbours[pair.first].push_back(pair.second);
    neighbours[pair.second].push_back(pair.first);
  }
  return neighbours;
}

}  // namespace synthwatch
