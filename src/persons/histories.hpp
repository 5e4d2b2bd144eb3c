#pragma once

#include "persons/cohort.hpp"

// Persons' rows in the form that survives shifting each person's dates: every date is counted from one date
// of the person's own, and each row also has the time since the row before.
namespace synthwatch {

/// Some persons' rows in one table, one person after another and each in order.
struct History {
  /// The changing columns.
  Frame rows;
  /// Where each person's rows start, and then their end.
  Indices starts;

  [[nodiscard]] std::size_t length(std::size_t person) const { return starts[person + 1] - starts[person]; }
};

struct Histories {
  /// A row for each person: the fixed columns of every table.
  Frame fixed;
  /// One for each table that has histories.
  std::vector<History> tables;
};

/// In some or all of the cohort's tables.
Histories histories_of(const Cohort& cohort, std::span<const PersonTable> tables,
                       std::span<const PersonPlace> persons);

/// For each table, how many of a person's rows a sequence should hold.
Indices sequence_lengths(const Histories& real);

/// A row for each person: their fixed columns, then their first rows of each table side by side.
Frame as_sequences(const Histories& histories, const Indices& lengths);

}  // namespace synthwatch
