#include "measures/agreement.hpp"

#include <array>
#include <map>
#include <tuple>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "base/sequences.hpp"
#include "space/standardiser.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t agreement_levels = 20;
/// The levels, the rest, and missing values.
constexpr std::size_t agreement_bins = agreement_levels + 2;
constexpr std::size_t most_column_pairs = 1000;
/// The chance that a table of independent columns is taken to have a dependence.
constexpr double false_dependence_rate = 0.01;
/// A smaller holdout is too noisy to scale by.
constexpr std::size_t fewest_scaling_rows = 50;

using BinnedCells = std::vector<std::uint8_t>;

class AgreementBins {
 public:
  explicit AgreementBins(const Series& basis) : is_discrete_(basis.field->is_discrete()) {
    std::vector<double> values = without_missing(basis);
    if (values.empty()) return;
    marks_ = is_discrete_ ? commonest_levels(values) : decile_ends(std::move(values));
  }

  [[nodiscard]] BinnedCells of(const Series& series) const {
    return tabulate(series.values.size(),
                    [&](std::size_t row) { return static_cast<std::uint8_t>(bin_of(series.values[row])); });
  }

 private:
  static std::vector<double> commonest_levels(std::span<const double> values) {
    std::map<double, std::size_t> counts;
    for (const double value : values) ++counts[value];
    std::vector<std::pair<double, std::size_t>> levels(counts.begin(), counts.end());
    std::ranges::stable_sort(levels, std::greater(), &std::pair<double, std::size_t>::second);
    return tabulate(std::min(levels.size(), agreement_levels),
                    [&](std::size_t i) { return levels[i].first; });
  }

  /// The largest value of each bin. A value that fills a bin, such as a common 0, ends it, so a release that
  /// blurs that value loses by it.
  static std::vector<double> decile_ends(std::vector<double> values) {
    std::ranges::sort(values);
    return tabulate(11, [&](std::size_t i) {
      return i == 0 ? std::nextafter(values[0], -INFINITY) : values[i * (values.size() - 1) / 10];
    });
  }

  [[nodiscard]] std::ptrdiff_t bin_of(double cell) const {
    if (is_missing(cell)) return agreement_bins - 1;
    if (is_discrete_) return std::ranges::find(marks_, cell) - marks_.begin();
    return std::ranges::count_if(marks_, [&](double end) { return end < cell; });
  }

  bool is_discrete_;
  std::vector<double> marks_;
};

using JointShares = std::array<double, agreement_bins * agreement_bins>;

JointShares joint_shares(const BinnedCells& first, const BinnedCells& second) {
  std::array<std::uint32_t, agreement_bins * agreement_bins> counts{};
  for (std::size_t row = 0; row < first.size(); ++row) ++counts[first[row] * agreement_bins + second[row]];
  JointShares shares{};
  for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = counts[i] / static_cast<double>(first.size());
  return shares;
}

/// One column of each table. Without a holdout, its cells are empty.
struct ComparedColumn {
  bool is_discrete = false;
  BinnedCells train;
  BinnedCells release;
  BinnedCells holdout;

  /// Fifths show a number's dependences in far fewer rows than tenths do.
  [[nodiscard]] std::size_t coarse_bin(std::size_t bin) const {
    return is_discrete || bin == agreement_bins - 1 ? bin : (std::clamp<std::size_t>(bin, 1, 10) - 1) / 2;
  }
};

double overlap_of(const JointShares& real, const JointShares& other) {
  double distance = 0;
  for (std::size_t i = 0; i < real.size(); ++i) distance += std::abs(real[i] - other[i]) / 2;
  return std::max(0.0, 1 - distance);
}

/// A column paired with itself gives its own agreement. A dependence must be clear at `p_value`.
PairAgreement compare_pair(const ComparedColumn& first, const ComparedColumn& second, double p_value) {
  const auto residuals = [&](const JointShares& shares, std::size_t rows) {
    Matrix<double> coarse(agreement_bins, agreement_bins);
    for (std::size_t i = 0; i < shares.size(); ++i)
      coarse(first.coarse_bin(i / agreement_bins), second.coarse_bin(i % agreement_bins)) += shares[i];
    return Residuals(std::move(coarse), rows);
  };
  const JointShares real = joint_shares(first.train, second.train);
  const JointShares release = joint_shares(first.release, second.release);
  const Residuals real_residuals = residuals(real, first.train.size());
  PairAgreement pair{.agreement = {overlap_of(real, release)}};
  if (real_residuals.is_clear(p_value)) {
    pair.dependence = Dependence{real_residuals.strength(),
                                 real_residuals.kept_by(residuals(release, first.release.size()))};
  }
  if (first.holdout.empty()) return pair;
  const JointShares holdout = joint_shares(first.holdout, second.holdout);
  pair.agreement.holdout = overlap_of(real, holdout);
  if (pair.dependence && first.holdout.size() >= fewest_scaling_rows)
    pair.dependence->kept_by_holdout = real_residuals.kept_by(residuals(holdout, first.holdout.size()));
  return pair;
}

std::vector<std::pair<std::size_t, std::size_t>> column_pairs(std::size_t width, std::uint64_t seed) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t first = 0; first < width; ++first) {
    for (std::size_t second = 0; second < first; ++second) pairs.emplace_back(first, second);
  }
  return gather(pairs, Random(seed, "column pairs").sample(pairs.size(), most_column_pairs));
}

}  // namespace

std::optional<Agreement> mean_agreement(std::span<const Agreement> agreements) {
  if (agreements.empty()) return std::nullopt;
  Agreement mean;
  for (const Agreement& agreement : agreements) {
    mean.release += agreement.release;
    if (agreement.holdout) mean.holdout = mean.holdout.value_or(0) + *agreement.holdout;
  }
  mean.release /= static_cast<double>(agreements.size());
  if (mean.holdout) *mean.holdout /= static_cast<double>(agreements.size());
  return mean;
}

Agreements measure_agreement(const Frame& basis, const Frame& train, const Frame& release,
                             const Frame* holdout, std::uint64_t seed) {
  const auto pairs = column_pairs(train.width(), seed);
  Agreements agreements{std::vector<Agreement>(train.width()), std::vector<PairAgreement>(pairs.size())};
  std::vector<ComparedColumn> columns(train.width());
  parallel_for(columns.size(), [&](std::size_t i) {
    const AgreementBins bins(basis.columns[i]);
    columns[i] = {train.field(i).is_discrete(), bins.of(train.columns[i]), bins.of(release.columns[i]),
                  holdout != nullptr ? bins.of(holdout->columns[i]) : BinnedCells()};
    agreements.columns[i] = compare_pair(columns[i], columns[i], 0).agreement;
  });
  parallel_for(pairs.size(), [&](std::size_t i) {
    PairAgreement& pair = agreements.pairs[i];
    pair = compare_pair(columns[pairs[i].first], columns[pairs[i].second],
                        false_dependence_rate / static_cast<double>(pairs.size()));
    std::tie(pair.first, pair.second) = pairs[i];
  });
  return agreements;
}

}  // namespace synthwatch
