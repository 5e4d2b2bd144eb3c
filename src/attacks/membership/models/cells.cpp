#include "attacks/membership/models/cells.hpp"

#include <bit>
#include <cmath>

#include "base/parallel.hpp"

namespace synthwatch {
namespace {

/// A slot for every possible cell is quicker than hashing, up to so many slots a row.
constexpr std::size_t most_slots_a_row = 16;
/// Nearly all counts are below this.
constexpr std::size_t tabulated_counts = 1024;

}  // namespace

Indices evenly_spaced(std::size_t first, std::size_t count, std::size_t most) {
  const std::size_t taken = std::min(count, most);
  return tabulate(taken, [&](std::size_t i) { return first + i * count / taken; });
}

CodedRows CodedRows::thinned(std::size_t most_candidates, std::size_t most_release) const {
  Indices kept = evenly_spaced(0, candidates, most_candidates);
  std::ranges::copy(evenly_spaced(candidates, release, most_release), std::back_inserter(kept));
  return {std::min(candidates, most_candidates), std::min(release, most_release),
          tabulate(columns.size(), [&](std::size_t i) {
            return CodedColumn{gather(columns[i].codes, kept), columns[i].levels};
          })};
}

Marginal::Marginal(const CodedRows& rows, const Indices& columns)
    : cells{{static_cast<std::uint32_t>(rows.candidates), static_cast<std::uint32_t>(rows.release)}},
      candidates_(rows.candidates),
      cell_of_(rows.rows()) {
  for (const std::size_t column : columns) *this = split(rows.columns[column]);
}

Marginal Marginal::split(const CodedColumn& column) const {
  check_cancelled();
  const std::size_t rows = cell_of_.size();
  const std::size_t possible = cells.size() * column.levels;
  const bool is_hashed = possible > most_slots_a_row * rows;
  // Each slot holds a cell's number plus 1, or 0.
  std::vector<std::uint32_t> slots(is_hashed ? std::bit_ceil(2 * rows) : possible);
  Marginal finer;
  finer.candidates_ = candidates_;
  finer.cell_of_.resize(rows);
  finer.cells.resize(std::min(rows, possible) + 1);
  std::uint32_t count = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t parent = cell_of_[row];
    const std::uint32_t code = column.codes[row];
    std::size_t slot = parent * column.levels + code;
    if (is_hashed) {
      const auto holds_another = [&] {
        return slots[slot] != 0 &&
               (finer.cells[slots[slot] - 1].parent != parent || finer.cells[slots[slot] - 1].code != code);
      };
      slot = (slot * 0x9e3779b97f4a7c15 >> 32) & (slots.size() - 1);
      while (holds_another()) slot = (slot + 1) & (slots.size() - 1);
    }
    // Whether the cell is new cannot be predicted, so the next free one is written either way.
    finer.cells[count].parent = parent;
    finer.cells[count].code = code;
    const std::uint32_t is_new = slots[slot] == 0 ? 1 : 0;
    count += is_new;
    slots[slot] += is_new * count;
    finer.cell_of_[row] = slots[slot] - 1;
  }
  finer.cells.resize(count);
  for (std::size_t row = 0; row < candidates_; ++row) ++finer.cells[finer.cell_of_[row]].candidates;
  for (std::size_t row = candidates_; row < rows; ++row) ++finer.cells[finer.cell_of_[row]].release;
  return finer;
}

double count_log_count(std::size_t count) {
  const auto exact = [](std::size_t n) {
    return n == 0 ? 0 : static_cast<double>(n) * std::log(static_cast<double>(n));
  };
  static const std::vector<double> table = tabulate(tabulated_counts, exact);
  return count < tabulated_counts ? table[count] : exact(count);
}

}  // namespace synthwatch
