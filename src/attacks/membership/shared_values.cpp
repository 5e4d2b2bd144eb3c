// Tree synthesizers put real cell values into new rows, and language models real runs of digits. No distance
// sees either.

#include <cmath>

#include "attacks/membership/attacks.hpp"
#include "attacks/membership/models/bins.hpp"
#include "attacks/membership/models/cells.hpp"
#include "kernels/shares.hpp"
#include "space/sampling.hpp"

namespace synthwatch {
namespace {

/// A number's leading digits that are compared. One that is repeated beyond them is found as a whole value.
constexpr int most_digits = 7;
/// Neighbouring pairs of digits overlap, and a model repeats only part of a row, so each counts for this
/// much.
constexpr double digit_power = 0.35;
/// Digits take more memory than values do, so a larger release is thinned to this many rows.
constexpr std::size_t most_digit_rows = 100'000;

/// The kernel of two rows is exp(the sum of the weights of their equal cells). Each release row divides one
/// unit among the candidates in proportion to it, and the score is the logarithm of what a target receives.
Scores share_of_release(const Matrix<float>& candidates, const Matrix<float>& weights,
                        const Matrix<float>& release, std::size_t targets) {
  const std::vector<double> shares = shares_received(candidates, weights, release);
  return tabulate(targets, [&](std::size_t target) { return std::log(shares[target]); });
}

/// For each place of the numbers, written to a fixed width, its digit and the one before it.
std::vector<CodedColumn> digit_pairs(const std::vector<double>& numbers, std::size_t candidates) {
  double largest = 0;
  for (const double number : std::span(numbers).first(candidates))
    largest = std::fmax(largest, std::abs(number));
  if (largest < std::numeric_limits<float>::min()) return {};
  const double scale = std::pow(10, most_digits - 1 - std::floor(std::log10(largest)));
  // Rounding at a later place keeps 0.29 from being read as 0.28999.
  auto digits = tabulate(numbers.size(), [&](std::size_t row) {
    return static_cast<std::uint32_t>(std::fmin(std::abs(numbers[row]) * scale + 1e-4, UINT32_MAX));
  });
  std::vector<CodedColumn> pairs;
  for (int place = 0; place < most_digits; ++place) {
    // Places beyond those that the real table writes hold zeros.
    const auto is_written = [](std::uint32_t rest) { return rest % 10 != 0 && rest != UINT32_MAX; };
    if (!pairs.empty() || std::ranges::any_of(std::span(digits).first(candidates), is_written)) {
      constexpr std::uint8_t no_digits = 100;
      pairs.push_back({tabulate(digits.size(),
                                [&](std::size_t row) {
                                  return digits[row] == UINT32_MAX
                                             ? no_digits
                                             : static_cast<std::uint8_t>(digits[row] % 100);
                                }),
                       no_digits + 1});
    }
    for (std::uint32_t& rest : digits) rest = rest == UINT32_MAX ? rest : rest / 10;
  }
  return pairs;
}

/// Numbers as pairs of digits, and the other columns as they are.
CodedRows digit_rows(const View& view) {
  const Frame release = take_rows(view.release, sample_by_content(view.release, view.seed, most_digit_rows));
  const Indices discrete =
      indices_where(release.width(), [&](std::size_t column) { return release.field(column).is_discrete(); });
  CodedRows rows = recover_bins(take_columns(view.candidates, discrete), take_columns(release, discrete));
  std::erase_if(rows.columns, [](const CodedColumn& column) { return column.levels == 1; });
  for (std::size_t column = 0; column < release.width(); ++column) {
    check_cancelled();
    if (release.field(column).is_discrete()) continue;
    std::vector<double> numbers = view.candidates.columns[column].values;
    std::ranges::copy(gather(release.columns[column].values, rows.release_rows), std::back_inserter(numbers));
    std::ranges::move(digit_pairs(numbers, rows.candidates), std::back_inserter(rows.columns));
  }
  return rows;
}

}  // namespace

Scores shared_values(const View& view) {
  const Points candidates = view.ranked()[0].shared_values();
  return share_of_release(candidates.cells, candidates.weights, view.ranked()[1].ranks, view.targets);
}

Scores shared_digits(const View& view) {
  const CodedRows rows = digit_rows(view);
  const std::size_t width = rows.columns.size();
  const auto weights = tabulate(width, [&](std::size_t i) {
    std::vector<double> counts(rows.columns[i].levels);
    for (const std::uint8_t code : rows.columns[i].codes) ++counts[code];
    return tabulate(counts.size(), [&](std::size_t code) {
      return static_cast<float>(digit_power *
                                std::log(static_cast<double>(rows.rows()) / std::max(counts[code], 1.0)));
    });
  });
  const auto table = [&](std::size_t first, std::size_t count, const auto& of_code) {
    Matrix<float> cells(count, width);
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t i = 0; i < width; ++i) cells(row, i) = of_code(i, rows.columns[i].codes[first + row]);
    }
    return cells;
  };
  const auto itself = [](std::size_t /*column*/, std::uint8_t code) { return code; };
  const auto weight = [&](std::size_t column, std::uint8_t code) { return weights[column][code]; };
  return share_of_release(table(0, rows.candidates, itself), table(0, rows.candidates, weight),
                          table(rows.candidates, rows.release, itself), view.targets);
}

}  // namespace synthwatch
