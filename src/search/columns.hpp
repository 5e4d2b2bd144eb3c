#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "search/finder.hpp"
#include "search/search.hpp"

// Which columns of the real tables are sought, and which texts of a release are searched.
namespace synthwatch {

/// The cells of a real column, or of two with a space between them.
struct Source {
  std::size_t table = 0;
  std::vector<std::string> names;
  bool is_incidental = false;
  Texts train;
  Texts holdout;
};

struct Haystack {
  Place place;
  Texts texts;
};

/// Every column that is left out of the attacks, and those others in which most values belong to one person.
std::vector<Source> sources_of(std::span<const SearchedTable> tables);

/// All the text of the releases, but for their counters. Single columns come before the columns that are read
/// as one.
std::vector<Haystack> haystacks_of(std::span<const SearchedTable> tables);

/// Each real column of measurements or labels, even one that the release lacks, in the training table and in
/// the holdout, which must be there.
std::vector<std::array<const Column*, 2>> feature_columns(const SearchedTable& table);

/// The columns of a release that no attack sees, but for counters, and the others.
struct UnattackedCells {
  std::vector<const Column*> unattacked;
  std::vector<std::string> names;
  std::vector<const Column*> attacked;
};

/// There are none unless one of them holds a digit.
UnattackedCells unattacked_cells(const SearchedTable& table);

/// The cell as it is sought: a number has no trailing zeros and no exponent, and a missing value is empty.
std::string_view searched_text(const Column& column, std::size_t row, std::string& buffer);

/// The lines of a table's `left_out`.
std::vector<std::string_view> left_out_lines(const Table& table);

}  // namespace synthwatch
