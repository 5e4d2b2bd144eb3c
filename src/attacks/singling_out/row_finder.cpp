#include "attacks/singling_out/row_finder.hpp"

#include <array>
#include <bit>

#include "base/parallel.hpp"
#include "base/sorted.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t word_rows = 64;
/// Words are combined this many at a time, which the compiler turns into vector code.
constexpr std::size_t step_words = 16;

/// The rows that may meet one end of a clause: those whose bit is set in `words` ^ `flip`.
struct RowMask {
  const std::uint64_t* words;
  std::uint64_t flip;
  std::size_t rows;
};

using RowBits = std::array<std::uint64_t, step_words>;

/// The rows in every mask, from the word `first` on. The masks after those that leave none are not read.
RowBits in_every_mask(std::span<const RowMask> masks, std::size_t first) {
  RowBits bits{};
  bits.fill(UINT64_MAX);
  for (const RowMask& mask : masks) {
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < step_words; ++i) any |= bits[i] &= mask.words[first + i] ^ mask.flip;
    if (any == 0) break;
  }
  return bits;
}

/// Quantiles of a sample. A value that fills a bin gets one to itself, so that its rare neighbours are found
/// fast.
std::vector<double> quantile_edges(std::span<const double> cells) {
  constexpr std::size_t bins = 32;
  std::vector<double> sample;
  for (std::size_t row = 0; row < cells.size(); row += 1 + cells.size() / 256)
    sample.push_back(missing_last(cells[row]));
  std::ranges::sort(sample);
  std::vector<double> edges;
  for (std::size_t bin = 0; bin < bins && !sample.empty(); ++bin) {
    const double edge = sample[bin * sample.size() / bins];
    edges.push_back(contains(edges, edge) ? std::nextafter(edge, missing_last(missing)) : edge);
  }
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

}  // namespace

RowFinder::RowFinder(const Frame& frame, std::span<const std::size_t> columns)
    : frame_(frame),
      words_((frame.rows / (word_rows * step_words) + 1) * step_words),
      columns_(frame.width()) {
  parallel_for(columns.size(),
               [&](std::size_t i) { columns_[columns[i]] = binned(frame.columns[columns[i]].values); });
}

RowFinder::BinnedColumn RowFinder::binned(std::span<const double> cells) const {
  BinnedColumn column{.edges = quantile_edges(cells)};
  Matrix<std::uint64_t>& below = column.below = {column.edges.size() + 2, words_};
  column.rows_below.resize(below.rows());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const double cell = missing_last(cells[row]);
    const std::size_t next_bin = count_up_to(column.edges, cell) + 1;
    below(next_bin, row / word_rows) |= std::uint64_t{1} << (row % word_rows);
    ++column.rows_below[next_bin];
  }
  for (std::size_t bin = 1; bin < below.rows(); ++bin) {
    column.rows_below[bin] += column.rows_below[bin - 1];
    for (std::size_t word = 0; word < words_; ++word) below(bin, word) |= below(bin - 1, word);
  }
  return column;
}

bool RowFinder::meets(std::size_t row, const Condition& condition) const {
  return std::ranges::all_of(condition, [&](const Clause& clause) {
    const double cell = missing_last(frame_(row, clause.column));
    return clause.low <= cell && cell <= clause.high;
  });
}

Indices RowFinder::find(const Condition& condition, std::size_t most) const {
  std::vector<RowMask> masks;
  masks.reserve(2 * condition.size());
  for (const Clause& clause : condition) {
    const BinnedColumn& column = columns_[clause.column];
    const std::size_t low = count_up_to(column.edges, clause.low);
    const std::size_t high = count_up_to(column.edges, clause.high) + 1;
    masks.push_back({column.below.row(low).data(), UINT64_MAX, frame_.rows - column.rows_below[low]});
    masks.push_back({column.below.row(high).data(), 0, column.rows_below[high]});
  }
  // Most clauses are open at one end, which rules out no row. The narrowest masks go first.
  std::erase_if(masks, [&](const RowMask& mask) { return mask.rows == frame_.rows; });
  std::ranges::sort(masks, {}, &RowMask::rows);
  Indices rows;
  for (std::size_t first = 0; first < words_; first += step_words) {
    const RowBits candidates = in_every_mask(masks, first);
    for (std::size_t i = 0; i < step_words; ++i) {
      for (std::uint64_t bits = candidates[i]; bits != 0; bits &= bits - 1) {
        const std::size_t row = (first + i) * word_rows + std::countr_zero(bits);
        if (row >= frame_.rows) return rows;
        if (!meets(row, condition)) continue;
        rows.push_back(row);
        if (rows.size() == most) return rows;
      }
    }
  }
  return rows;
}

}  // namespace synthwatch
