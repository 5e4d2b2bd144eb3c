#pragma once

#include <optional>
#include <string>

#include "table/dataset.hpp"

namespace synthwatch {

/// Signs that a table which is taken row by row has several rows for a person.
struct RepeatedPersons {
  /// The column that looks like a person's key, or those that stay the same in a run of rows.
  std::vector<std::string> columns;
  /// How many different values they have, and how many of those are in more than one of the tables.
  std::size_t persons = 0;
  std::size_t shared = 0;
};

/// Looks at one real table, or at a training table and its holdout together.
std::optional<RepeatedPersons> find_repeated_persons(std::span<const TypedTable> tables);

/// What was found, and the option to give. It holds no value.
std::string describe(const RepeatedPersons& repeats);

}  // namespace synthwatch
