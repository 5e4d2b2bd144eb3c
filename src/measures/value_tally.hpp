#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/sequences.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

/// How many people hold one value.
struct Holding {
  /// In two random halves of the training table.
  std::array<std::uint32_t, 2> halves{};
  std::uint32_t holdout = 0;
  bool in_release = false;
  /// How round a number is. Rounder ones are met more often.
  std::uint8_t roundness = 0;
  /// A training row that has it, if there is one.
  std::uint32_t train_row = 0;

  [[nodiscard]] std::uint32_t members() const { return halves[0] + halves[1]; }
};

inline constexpr std::size_t roundness_grades = 8;
inline constexpr std::uint32_t no_value = UINT32_MAX;

/// The values of one column, or the combinations of several.
struct ValueTally {
  std::vector<std::string> columns;
  /// One for each value that some table has. Missing values are left out.
  std::vector<Holding> values;
  /// The share of made-up values that must meet a real one because the real ones fill a grid, as the dates of
  /// a daily series do. Real rows that never meet each other do not show this.
  double crowding = 0;
  /// The place in `values` of each training row's value and each release row's, or `no_value`. Only a
  /// person's first row has one.
  std::vector<std::uint32_t> of_train_rows;
  std::vector<std::uint32_t> of_release_rows;
};

/// Counts who holds which values in a training table, a release and perhaps a holdout, which must outlive it.
class ValueCounter {
 public:
  ValueCounter(const TypedTable& train, const TypedTable& release, const TypedTable* holdout);

  /// `columns` are features.
  [[nodiscard]] ValueTally tally(const Indices& columns) const;

  /// The training table's share of the real people.
  [[nodiscard]] double member_share() const;
  /// The size of the release over that of the real tables, in rows or in people, whichever gives more.
  [[nodiscard]] double size_ratio() const;
  [[nodiscard]] std::size_t person_of(std::size_t train_row) const { return persons_[0][train_row]; }

 private:
  /// The training table, the holdout and the release.
  std::array<const TypedTable*, 3> tables_;
  std::array<Indices, 3> persons_;
  std::array<std::vector<bool>, 3> is_first_row_;
  std::array<double, 3> people_{};
};

}  // namespace synthwatch
