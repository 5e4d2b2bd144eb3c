#pragma once

#include <span>

#include "attacks/membership/models/cells.hpp"
#include "base/matrix.hpp"

namespace synthwatch {

/// How a generator cuts a column of numbers.
struct BinGrid {
  /// `free` edges are wherever the release suggests, and as many.
  enum class Spacing { equal_widths, equal_counts, free };

  Spacing spacing;
  std::size_t bins;
};

/// How a generator turns a bin back into a value.
enum class Filling { evenly, whole_numbers, real_values };

/// Ascending, with the two outer ends. A value on an edge belongs to the bin above.
using Edges = std::vector<double>;

/// Some of a column's values in one table, without the missing ones.
struct SortedValues {
  std::vector<double> values;
  /// Where each stands among the `CodedRows`.
  Indices rows;
};

/// The edges that cut the values of both tables together into bins of equal counts.
Edges quantile_edges(const SortedValues& candidates, const SortedValues& release, std::size_t bins);

/// Judges a column's bins by how likely they make the release. A generator that uses them gives all values in
/// a bin the same links to other columns, and takes its counts from some of the candidates.
class BinJudge {
 public:
  /// Both tables have a value, and the release two different ones. They must outlive the judge.
  BinJudge(const SortedValues& candidates, const SortedValues& release, Filling filling,
           std::span<const CodedColumn* const> linked_columns);

  struct Judged {
    double log_likelihood;
    Edges edges;
  };

  /// The best of the ranges that the generator may have given the grid.
  [[nodiscard]] Judged best(BinGrid grid) const;

  /// Moves each inner edge to where the release suggests. The generator's quantiles were those of its own
  /// rows.
  [[nodiscard]] Edges adjusted(Edges edges) const;

 private:
  /// A threshold, and how many values of each table lie below it.
  struct Cut {
    double at;
    std::size_t candidates;
    std::size_t release;
  };

  /// For one linked column, row i has the counts of its codes among a table's i lowest values.
  struct Link {
    Matrix<std::uint16_t> candidates;
    Matrix<std::uint16_t> release;
    std::vector<double> log_rising;
  };

  [[nodiscard]] double first_value_from(double edge) const;
  [[nodiscard]] Cut cut(double at) const;
  /// The outer bins take all the values beyond them.
  [[nodiscard]] std::vector<Cut> cuts(const Edges& edges) const;
  [[nodiscard]] double log_likelihood(const Cut& low, const Cut& high) const;
  [[nodiscard]] Judged judge(Edges edges) const;
  [[nodiscard]] Judged best_free() const;
  [[nodiscard]] std::vector<std::pair<double, double>> possible_ranges() const;

  const SortedValues& candidates_;
  const SortedValues& release_;
  Filling filling_;
  /// The narrowest width that a bin can have.
  double step_;
  std::vector<Link> links_;
};

/// A judge takes at most so many values of each table.
inline constexpr std::size_t most_judged_values = 20'000;

}  // namespace synthwatch
