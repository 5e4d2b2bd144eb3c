#pragma once

#include <optional>
#include <string>
#include <vector>

#include "synthwatch/table.hpp"

namespace synthwatch {

enum class FieldKind {
  number,      ///< A measurement, date or time.
  code,        ///< At most 10 distinct numbers. Cells hold the numbers themselves.
  category,    ///< Cells index `levels`.
  identifier,  ///< Left out of the attacks. Cells index `levels`, or are whole numbers if there are none.
  text,        ///< Free text, left out of the attacks. Cells index `levels`.
};

/// What one column is, across all the tables of a `Dataset`.
struct Field {
  std::string name;
  FieldKind kind = FieldKind::number;
  /// Why it was taken for that, with no value from the table.
  std::string reason;
  /// The labels of all tables, in an order that depends neither on the table nor on the row that holds them.
  std::vector<std::string> levels;
  /// The decimals that the first table's numbers need: 0 for whole numbers, none if they are not rounded.
  std::optional<int> decimals;
  Notation notation = Notation::plain;
  /// The width to which the first table pads whole numbers with zeros, or 0.
  std::size_t padded_width = 0;
  /// How the first table writes a missing value.
  std::string missing_text;
  /// The finite numbers that stand for infinities, if any table holds one.
  std::optional<double> minus_infinity;
  std::optional<double> plus_infinity;

  /// Whether generators, and attacks that model them, treat the column as categorical.
  [[nodiscard]] bool is_discrete() const { return kind != FieldKind::number; }
};

}  // namespace synthwatch
