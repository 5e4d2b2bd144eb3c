#include "space/famd.hpp"

#include <unordered_map>

#include "base/parallel.hpp"
#include "space/mixed_space.hpp"
#include "space/standardiser.hpp"
#include "stats/linear_algebra.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

std::vector<std::uint64_t> keys_by_frequency(const Series& series) {
  std::unordered_map<std::uint64_t, std::size_t> counts;
  for (const double cell : series.values) ++counts[cell_key(cell)];
  std::vector<std::pair<std::size_t, std::uint64_t>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [key, count] : counts) ranked.emplace_back(count, key);
  std::ranges::sort(ranked, std::greater());
  return tabulate(ranked.size(), [&](std::size_t i) { return ranked[i].second; });
}

/// The most levels that each column may keep.
std::size_t level_allowance(const std::vector<std::vector<std::uint64_t>>& levels) {
  for (std::size_t allowance = Famd::most_levels; allowance > 1; --allowance) {
    std::size_t total = 0;
    for (const auto& keys : levels) total += std::min(keys.size(), allowance);
    if (total <= Famd::most_levels) return allowance;
  }
  return 1;
}

void add_multiple(std::span<double> sums, double factor, std::span<const double> terms) {
  for (std::size_t i = 0; i < terms.size(); ++i) sums[i] += factor * terms[i];
}

}  // namespace

std::size_t default_components(const Frame& frame) {
  return std::max<std::size_t>(frame.width() / 2, 1);
}

std::size_t Famd::Factor::axis(double cell) const {
  const std::uint64_t key = cell_key(cell);
  const auto found = std::ranges::lower_bound(ascending_keys, key);
  const bool is_kept = found != ascending_keys.end() && *found == key;
  return first_axis + (is_kept ? found - ascending_keys.begin() : ascending_keys.size());
}

std::size_t Famd::choose_axes(const Frame& basis) {
  std::vector<std::vector<std::uint64_t>> levels(basis.width());
  for (std::size_t column = 0; column < basis.width(); ++column) {
    if (basis.field(column).is_discrete()) {
      levels[column] = keys_by_frequency(basis.columns[column]);
      continue;
    }
    std::vector<double> values = without_missing(basis.columns[column]);
    if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) continue;
    const double centre = mean(values);
    values.resize(basis.rows, centre);
    const double scale = 1 / standard_deviation(values);
    if (std::isnormal(scale)) numbers_.push_back({column, centre, scale});
  }
  const std::size_t allowance = level_allowance(levels);
  std::size_t axes = numbers_.size();
  for (std::size_t column = 0; column < basis.width(); ++column) {
    std::vector<std::uint64_t>& keys = levels[column];
    if (keys.size() < 2) continue;
    keys.resize(std::min(keys.size(), allowance));
    std::ranges::sort(keys);
    factors_.push_back({column, keys, axes});
    axes += keys.size() + 1;
  }
  return axes;
}

Matrix<double> Famd::mean_products(const Frame& basis, std::size_t axes) const {
  Matrix<double> products(axes, axes);
  std::vector<double> numbers(numbers_.size());
  Indices levels(factors_.size());
  for (std::size_t row = 0; row < basis.rows; ++row) {
    if (row % 1024 == 0) check_cancelled();
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      numbers[i] = numbers_[i].standardised(basis(row, numbers_[i].column));
      add_multiple(products.row(i), numbers[i], std::span(numbers).first(i + 1));
    }
    for (std::size_t i = 0; i < levels.size(); ++i) {
      levels[i] = factors_[i].axis(basis(row, factors_[i].column));
      add_multiple(products.row(levels[i]), 1, numbers);
      for (std::size_t j = 0; j <= i; ++j) ++products(levels[i], levels[j]);
    }
  }
  for (double& sum : products.values()) sum /= static_cast<double>(basis.rows);
  return products;
}

std::vector<double> Famd::axis_means(const Frame& basis, std::size_t axes) const {
  std::vector<double> means(axes);
  for (const Factor& factor : factors_) {
    for (const double cell : basis.columns[factor.column].values) ++means[factor.axis(cell)];
  }
  for (double& count : means) count /= static_cast<double>(basis.rows);
  return means;
}

Spectrum Famd::spectrum_by_axes(const Frame& basis, std::span<const double> means,
                                std::span<const double> scales) const {
  Matrix<double> covariance = mean_products(basis, means.size());
  for (std::size_t i = 0; i < means.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      covariance(j, i) = covariance(i, j) = (covariance(i, j) - means[i] * means[j]) * scales[i] * scales[j];
  }
  return spectrum(covariance);
}

Spectrum Famd::spectrum_by_rows(const Frame& basis, std::span<const double> means,
                                std::span<const double> scales) const {
  Matrix<double> cells(basis.rows, means.size());
  const double shrink = 1 / std::sqrt(static_cast<double>(basis.rows));
  for (std::size_t row = 0; row < basis.rows; ++row) {
    for (std::size_t i = 0; i < numbers_.size(); ++i)
      cells(row, i) = numbers_[i].standardised(basis(row, numbers_[i].column));
    for (const Factor& factor : factors_) cells(row, factor.axis(basis(row, factor.column))) = 1;
    for (std::size_t i = 0; i < means.size(); ++i)
      cells(row, i) = (cells(row, i) - means[i]) * scales[i] * shrink;
  }
  return spectrum_of_wide(cells);
}

Famd::Famd(const Frame& basis, std::size_t components) {
  const std::size_t axes = choose_axes(basis);
  const std::vector<double> means = axis_means(basis, axes);
  const auto scales = tabulate(axes, [&](std::size_t i) {
    return i < numbers_.size() ? 1 : means[i] > 0 ? 1 / std::sqrt(means[i]) : 0;
  });
  const Spectrum found =
      axes > basis.rows ? spectrum_by_rows(basis, means, scales) : spectrum_by_axes(basis, means, scales);
  const std::size_t rank = std::ranges::count_if(found.values, [](double value) { return value > 1e-9; });
  loadings_ = {axes, std::min(components, rank)};
  origin_.resize(loadings_.columns());
  for (std::size_t i = 0; i < axes; ++i) {
    for (std::size_t j = 0; j < loadings_.columns(); ++j) loadings_(i, j) = found.axes(i, j) * scales[i];
    add_multiple(origin_, -means[i], loadings_.row(i));
  }
}

Points Famd::operator()(const Frame& frame) const {
  Points points{{frame.rows, components()}};
  parallel_blocks(frame.rows, 2048, [&](std::size_t begin, std::size_t end) {
    std::vector<double> sums;
    for (std::size_t row = begin; row < end; ++row) {
      sums = origin_;
      for (std::size_t i = 0; i < numbers_.size(); ++i) {
        const double cell = numbers_[i].standardised(frame(row, numbers_[i].column));
        add_multiple(sums, std::clamp<double>(cell, -largest_cell, largest_cell), loadings_.row(i));
      }
      for (const Factor& factor : factors_)
        add_multiple(sums, 1, loadings_.row(factor.axis(frame(row, factor.column))));
      std::ranges::transform(sums, points.cells.row(row).begin(), to_cell);
    }
  });
  return points;
}

}  // namespace synthwatch
