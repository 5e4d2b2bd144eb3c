#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/sequences.hpp"
#include "search/search.hpp"

// Real rows' measurements, dates and labels in those cells of a release that no attack sees.
namespace synthwatch {

/// What one table of the release retells of one real table.
struct RetoldRows {
  std::size_t real_table = 0;
  /// The release's columns that state the rows' facts, those that state most first.
  std::vector<std::string> columns;
  Indices train_rows;
  Indices holdout_rows;
  /// Training persons are retold more often than holdout persons.
  double p_value = 1;
  /// The training rows that are retold far more fully than any holdout row, and than chance would.
  Indices unmistakable_rows;
};

/// Each row of a release points to the real person whose row shares the rarest facts with it. Nothing in that
/// favours either real table, so the holdout is the control, and a table without one is not sought.
std::vector<RetoldRows> find_retold_rows(std::span<const SearchedTable> tables);

}  // namespace synthwatch
