#pragma once

#include <span>
#include <string>

#include "base/sequences.hpp"
#include "search/search.hpp"

// Real rows and real values in the parts of a release's file that are no cells.
namespace synthwatch {

struct LeftOutRows {
  /// The rows that a left-out line spells out, and hardly any other real row fits as well.
  Indices train_rows;
  Indices holdout_rows;
  /// Whether most lines that fit any real row fit so few. In a coarse table some do by chance.
  bool are_distinctive = false;
  /// How many lines read like rows of data, if that is more than a table's totals take. No attack saw them.
  std::size_t data_lines = 0;
};

/// Lines may have any separator, and their cells any order.
LeftOutRows find_left_out_rows(const SearchedTable& table);

/// Renames each column of the release whose header is no real table's and holds a value that few real rows
/// have, since reports print headers. The old header joins `left_out`. Those that the user has `named` stay.
void hide_real_values_in_header(Table& release, std::span<const Table* const> real,
                                std::span<const std::string> named);

}  // namespace synthwatch
