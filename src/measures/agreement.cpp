#include "measures/agreement.hpp"

#include <array>
#include <map>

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
  BinnedCells train;
  BinnedCells release;
  BinnedCells holdout;
};

/// A column paired with itself gives its own agreement.
Agreement joint_agreement(const ComparedColumn& first, const ComparedColumn& second) {
  const JointShares real = joint_shares(first.train, second.train);
  const auto overlap = [&](BinnedCells ComparedColumn::*table) {
    const JointShares other = joint_shares(first.*table, second.*table);
    double distance = 0;
    for (std::size_t i = 0; i < real.size(); ++i) distance += std::abs(real[i] - other[i]) / 2;
    return std::max(0.0, 1 - distance);
  };
  Agreement agreement{overlap(&ComparedColumn::release)};
  if (!first.holdout.empty()) agreement.holdout = overlap(&ComparedColumn::holdout);
  return agreement;
}

Agreement mean_agreement(std::span<const Agreement> agreements) {
  Agreement mean;
  for (const Agreement& agreement : agreements) {
    mean.release += agreement.release;
    if (agreement.holdout) mean.holdout = mean.holdout.value_or(0) + *agreement.holdout;
  }
  mean.release /= static_cast<double>(agreements.size());
  if (mean.holdout) *mean.holdout /= static_cast<double>(agreements.size());
  return mean;
}

std::vector<std::pair<std::size_t, std::size_t>> column_pairs(std::size_t width, std::uint64_t seed) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t first = 0; first < width; ++first) {
    for (std::size_t second = 0; second < first; ++second) pairs.emplace_back(first, second);
  }
  return gather(pairs, Random(seed, "column pairs").sample(pairs.size(), most_column_pairs));
}

}  // namespace

UtilityFigures measure_agreement(const Frame& basis, const Frame& train, const Frame& release,
                                 const Frame* holdout, std::uint64_t seed) {
  std::vector<ComparedColumn> columns(train.width());
  std::vector<Agreement> singles(train.width());
  parallel_for(columns.size(), [&](std::size_t i) {
    const AgreementBins bins(basis.columns[i]);
    columns[i] = {bins.of(train.columns[i]), bins.of(release.columns[i]),
                  holdout != nullptr ? bins.of(holdout->columns[i]) : BinnedCells()};
    singles[i] = joint_agreement(columns[i], columns[i]);
  });
  const auto pairs = column_pairs(columns.size(), seed);
  std::vector<Agreement> doubles(pairs.size());
  parallel_for(pairs.size(), [&](std::size_t i) {
    doubles[i] = joint_agreement(columns[pairs[i].first], columns[pairs[i].second]);
  });
  return {.columns = mean_agreement(singles),
          .pairs = pairs.empty() ? std::nullopt : std::optional(mean_agreement(doubles)),
          .pairs_compared = pairs.size(),
          .by_column = tabulate(singles.size(),
                                [&](std::size_t i) { return std::pair(train.field(i).name, singles[i]); })};
}

}  // namespace synthwatch
