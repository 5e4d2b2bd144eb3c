#pragma once

#include <cstdint>
#include <vector>

#include "base/sequences.hpp"

namespace synthwatch {

/// A column as a small whole number for each row: a bin or a level.
struct CodedColumn {
  std::vector<std::uint8_t> codes;
  /// Every code is below this.
  std::size_t levels = 1;
};

/// The candidates' rows, followed by the release's.
struct CodedRows {
  std::size_t candidates = 0;
  std::size_t release = 0;
  std::vector<CodedColumn> columns;
  /// Which of the release's rows these are, if that is known.
  Indices release_rows;

  [[nodiscard]] std::size_t rows() const { return candidates + release; }
  /// Release rows for each candidate.
  [[nodiscard]] double ratio() const {
    return static_cast<double>(release) / static_cast<double>(candidates);
  }
  /// At most so many rows of each table, evenly spaced.
  [[nodiscard]] CodedRows thinned(std::size_t most_candidates, std::size_t most_release) const;
};

/// min(count, most) evenly spaced numbers from `first` up to `first + count`.
Indices evenly_spaced(std::size_t first, std::size_t count, std::size_t most);

/// The marginal of some columns: the combinations of their codes that occur, and the rows in each.
class Marginal {
 public:
  struct Cell {
    std::uint32_t candidates = 0;
    std::uint32_t release = 0;
    /// Its cell in the marginal that it was split from, and its code in the last column.
    std::uint32_t parent = 0;
    std::uint32_t code = 0;
  };

  Marginal(const CodedRows& rows, const Indices& columns);

  /// The marginal with one more column.
  [[nodiscard]] Marginal split(const CodedColumn& column) const;

  /// Adds `of_cell(a target's cell)` to its score. The targets are the first candidates.
  template <class Function>
  void add_to(std::vector<double>& scores, const Function& of_cell) const {
    const auto values = tabulate(
        cells.size(), [&](std::size_t i) { return cells[i].candidates > 0 ? of_cell(cells[i]) : 0.0; });
    for (std::size_t target = 0; target < scores.size(); ++target) scores[target] += values[cell_of_[target]];
  }

  std::vector<Cell> cells;

 private:
  Marginal() = default;

  std::size_t candidates_ = 0;
  std::vector<std::uint32_t> cell_of_;
};

/// n ln n, and 0 at 0. Sums of it over a marginal's counts give entropies.
double count_log_count(std::size_t count);

}  // namespace synthwatch
