#pragma once

#include <optional>

#include "measures/row_order.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

/// A counter fills this share of its range. A few deleted rows leave one. The 90% that a split keeps do not:
/// they say who was kept.
inline constexpr double counter_fill = 0.95;

/// The share of the numbers in an identifier's range that occur: 1 for 1, 2, 3 and for P010, P020, P030. It
/// is 0 unless the values are whole numbers, alone or after one prefix.
double fill_of_range(const Series& identifier);

/// Whether the identifier merely counts the rows or persons, so that equal values in two tables mean nothing.
bool is_counter(const Series& identifier);

/// The lowest number of a counter.
std::int64_t first_number(const Series& counter);

/// The excluded columns that the release has and that are no counters, so that equal values mean something.
Indices telling_columns(const TypedTable& train, const TypedTable& release);

/// Tests whether rows with equal counter values are alike, against the rows with the next values.
std::optional<OrderEvidence> compare_by_counter(const Frame& train, const Series& train_counter,
                                                const Frame& other, const Series& other_counter);

}  // namespace synthwatch
