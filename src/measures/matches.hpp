#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/sequences.hpp"
#include "synthwatch/results/checks.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

/// What each row of a table holds, as a 64-bit key, and whose row it is.
struct Keys {
  struct Entry {
    std::uint64_t key;
    std::size_t person;
    std::size_t row;

    auto operator<=>(const Entry&) const = default;
  };

  /// Sorted. Rows with nothing to compare have no entry.
  std::vector<Entry> entries;
  std::size_t rows = 0;
  std::size_t persons = 0;

  /// The rows whose key is also in `other`, in order of key.
  [[nodiscard]] std::vector<Entry> found_in(const Keys& other) const;

  /// Calls `visit` with the entries of each key.
  template <class Visitor>
  void for_each_key(const Visitor& visit) const {
    for (std::size_t begin = 0, end = 1; begin < entries.size(); begin = end++) {
      while (end < entries.size() && entries[end].key == entries[begin].key) ++end;
      visit(std::span(entries).subspan(begin, end - begin));
    }
  }
};

/// Each row's person, numbered from 0. A row with none is its own.
Indices persons_of(const TypedTable& table);

/// The features, and these of the excluded columns.
Frame with_excluded(const TypedTable& table, const Indices& excluded);
/// Whole rows of those columns.
Keys row_keys(const TypedTable& table, const Indices& excluded = {});
/// The cells of one column of `table` that are not missing values.
Keys cell_keys(const TypedTable& table, std::span<const double> cells);

struct Matches {
  Reappearance figures;
  Indices train_rows;
  /// How many different keys of different persons those are.
  std::size_t train_persons = 0;
  /// The share of training persons who come back beyond chance.
  Estimate excess;
  /// Training persons come back more often than holdout persons. 1 without a holdout.
  double p_against_holdout = 1;
  /// The release's distinct keys are in the training table more often than a training row has a twin, which
  /// is how often a fresh row's would be.
  double p_against_twins = 1;
  /// The same for the holdout, which the generator should never have seen.
  double p_holdout_against_twins = 1;
};

/// `holdout` may be null.
Matches find_matches(const Keys& train, const Keys& release, const Keys* holdout);

struct Overlap {
  /// Rows of the second table whose key is in the first, and how many a random split would give.
  std::size_t shared = 0;
  double expected = 0;
  /// More of the repeated keys span both tables than a random split would give.
  double p_value = 1;
};

Overlap find_overlap(const Keys& first, const Keys& second);

}  // namespace synthwatch
