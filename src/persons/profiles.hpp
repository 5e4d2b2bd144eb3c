#pragma once

#include "persons/cohort.hpp"

namespace synthwatch {

inline bool is_date(const Field& field) {
  return field.notation == Notation::date || field.notation == Notation::datetime;
}

/// Sums up each person in one row, on which an audit runs as on a flat table: their fixed columns and, for
/// each history, its length, each number's mean, lowest and highest, each date's first and span, and each
/// category's commonest level and how often its frequent levels occur.
void make_profiles(Cohort& cohort);

/// The one value of a fixed column in a person's rows.
double fixed_value(const Series& series, std::span<const std::size_t> rows);

/// The field of a column that is made from another, whose full name it then bears with `detail` in brackets.
std::shared_ptr<const Field> derived_field(const PersonTable& table, Field source,
                                           std::string_view detail = {});

/// The field of a number that is made from a column.
std::shared_ptr<const Field> derived_number(const PersonTable& table, const Field& source,
                                            std::string_view detail);

/// The columns behind derived ones, each once and in their order.
std::vector<std::string> source_columns(const Cohort& cohort, const std::vector<std::string>& derived);

}  // namespace synthwatch
