#include "kernels/gaussian_sums.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "base/parallel.hpp"
#include "kernels/jobs.hpp"

// -|x - y|^2 / 2 = x . y - |x|^2 / 2 - |y|^2 / 2, and a dot product takes half the arithmetic of a distance.
namespace synthwatch {
namespace {

constexpr std::size_t summed_queries = 128;
/// A dot product errs by about 2e-7 of the squared lengths. A query whose own is larger than this many times
/// the size of its result, an outlier with a centre close by, is summed again from differences.
constexpr double most_cancellation = 1000;
/// Turns half a squared distance into an exponent of 2.
constexpr double half_bits = std::numbers::log2e / 2;

/// The medians of a few rows, which no outlier moves.
std::vector<float> middle_of(const Points& points) {
  constexpr std::size_t sampled = 31;
  return tabulate(points.cells.columns() - points.codes, [&](std::size_t column) {
    auto cells =
        tabulate(sampled, [&](std::size_t i) { return points.cells(i * points.rows() / sampled, column); });
    std::ranges::nth_element(cells, cells.begin() + sampled / 2);
    return cells[sampled / 2];
  });
}

Points measured_from(std::span<const float> middle, Points points) {
  for (std::size_t row = 0; row < points.rows(); ++row) {
    for (std::size_t i = 0; i < middle.size(); ++i) points.cells(row, i) -= middle[i];
  }
  return points;
}

PackedBase packed_from(std::span<const float> middle, Points centres) {
  const Indices order = first_indices(centres.rows());
  return {measured_from(middle, std::move(centres)), order};
}

}  // namespace

double Squeeze::square(std::span<const float> a, std::span<const float> b) const {
  double square = 0;
  double along = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double apart = double{a[i]} - b[i];
    square += apart * apart;
    along += axis.empty() ? 0 : axis[i] * apart;
  }
  return std::max(scale * square - along * along, 0.0);
}

GaussianSums::GaussianSums(Points centres)
    : middle_(middle_of(centres)),
      codes_(centres.codes),
      centres_(packed_from(middle_, std::move(centres))),
      squares_(centres_.panels()) {
  for (std::size_t place = 0; place < centres_.panels() * panel_rows; ++place) {
    double square = place < centres_.size() ? 0 : HUGE_VAL;
    for (std::size_t i = 0; i < middle_.size(); ++i)
      square += std::pow(double{centres_.panel(place / panel_rows)[i].cells[place % panel_rows]}, 2);
    squares_[place / panel_rows].cells[place % panel_rows] = static_cast<float>(square);
  }
}

std::vector<double> GaussianSums::log_sums(const Points& queries, const Squeeze& squeeze) const {
  const auto axis = tabulate(squeeze.axis.size(), [&](std::size_t i) {
    return static_cast<float>(squeeze.axis[i] * std::sqrt(half_bits));
  });
  std::vector<PanelColumn> offsets(squares_.size());
  fill_offsets(centres_, axis, static_cast<float>(squeeze.scale * half_bits), squares_, offsets);
  std::vector<double> sums(queries.rows());
  parallel_blocks(sums.size(), summed_queries, [&](std::size_t begin, std::size_t end) {
    const Indices rows = tabulate(end - begin, [&](std::size_t i) { return begin + i; });
    std::ranges::copy(block_sums(measured_from(middle_, queries.take(rows)), squeeze, offsets), &sums[begin]);
  });
  return sums;
}

std::vector<double> GaussianSums::block_sums(Points queries, const Squeeze& squeeze,
                                             std::span<const PanelColumn> offsets) const {
  Points factors{queries.cells, codes_, static_cast<float>(-half_bits * queries.mismatch)};
  std::vector<double> squares(queries.rows());
  std::vector<double> along(queries.rows());
  for (std::size_t row = 0; row < queries.rows(); ++row) {
    const std::span<float> cells = factors.cells.row(row).first(middle_.size());
    along[row] = std::inner_product(squeeze.axis.begin(), squeeze.axis.end(), cells.begin(), 0.0);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      squares[row] += squeeze.scale * cells[i] * cells[i];
      const double removed = squeeze.axis.empty() ? 0 : along[row] * squeeze.axis[i];
      cells[i] = static_cast<float>(2 * half_bits * (squeeze.scale * cells[i] - removed));
    }
  }
  std::vector<double> sums = sum_powers({factors, centres_, offsets});
  for (std::size_t row = 0; row < sums.size(); ++row) {
    sums[row] = sums[row] * std::numbers::ln2 - (squares[row] - along[row] * along[row]) / 2;
    // No true sum is above the number of centres.
    const double size = 1 + std::max(-sums[row], std::min(sums[row], std::log(centres_.size())));
    if (!(squares[row] <= most_cancellation * size))
      sums[row] = careful_sum(queries.cells.row(row), queries.mismatch, squeeze);
  }
  return sums;
}

double GaussianSums::careful_sum(std::span<const float> query, float mismatch, const Squeeze& squeeze) const {
  constexpr double negligible = 60;  // A million terms of e^-30 are 1e-7 of the largest.
  double least = HUGE_VAL;
  double sum = 0;
  for (std::size_t panel = 0; panel < centres_.panels(); ++panel) {
    std::array<double, panel_rows> squares{};
    std::array<double, panel_rows> along{};
    for (std::size_t i = 0; i < query.size(); ++i) {
      const float* cells = centres_.panel(panel)[i].cells;
      const double axis = i < squeeze.axis.size() ? squeeze.axis[i] : 0;
      for (std::size_t lane = 0; lane < panel_rows; ++lane) {
        const double apart = double{query[i]} - cells[lane];
        squares[lane] += i < middle_.size() ? squeeze.scale * apart * apart : apart != 0 ? mismatch : 0;
        along[lane] += axis * apart;
      }
    }
    for (std::size_t lane = 0; lane < std::min(panel_rows, centres_.size() - panel * panel_rows); ++lane) {
      const double square = std::max(squares[lane] - along[lane] * along[lane], 0.0);
      if (square < least) sum *= std::exp((square - std::exchange(least, square)) / 2);
      if (square - least < negligible) sum += std::exp((least - square) / 2);
    }
  }
  return std::log(sum) - least / 2;
}

}  // namespace synthwatch
