#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/sequences.hpp"
#include "search/forms.hpp"
#include "synthwatch/table.hpp"

// Searches all of a release's text for the real tables' identifiers, names and notes.
namespace synthwatch {

/// A real table as it was read, or none.
struct RealRows {
  const Table* table = nullptr;
  /// Each row's person. Linked tables give one person the same number.
  Indices persons;
};

/// One table, in each of the roles that have it. The values of every real table are sought in every release.
struct SearchedTable {
  /// Put before the names of its columns, such as "visits.". Empty for a flat table.
  std::string prefix;
  RealRows train;
  /// Leave out a holdout that is unfit.
  RealRows holdout;
  const Table* release = nullptr;
  /// What its columns were taken for.
  std::span<const ColumnRecord> columns;
};

/// Where in a release something was found.
struct Place {
  enum class Kind : std::uint8_t {
    text,          ///< One column, or a few that are read as one.
    measurements,  ///< A column of numbers or dates that the attacks see.
    left_out,      ///< The header, and the text that is in no column.
  };

  Kind kind = Kind::text;
  std::vector<std::string> columns;
};

/// How many of one side's clues there are, and how many were found.
struct Tally {
  std::size_t clues = 0;
  std::size_t persons = 0;
  std::size_t found_persons = 0;
  /// The rows that hold a found clue, in order.
  Indices rows;
};

/// The clues of one form, from one real column, in one place. Each clue is credited to one of the persons who
/// hold it, by a rule that is the same for both sides, so under no leak the two tallies are alike.
struct Sighting {
  Form form = Form::whole;
  /// Values that several persons hold are counted apart, so that boilerplate cannot drown the personal ones.
  bool is_shared = false;
  Place place;
  Tally train;
  Tally holdout;

  /// Made-up clues of the same kind, and how many were found. None where they cannot be made.
  std::size_t decoys = 0;
  std::size_t found_decoys = 0;
  /// Whether the two sides' clues are mixed, when sorted, as a random split mixes them. Known with the
  /// decoys.
  bool is_holdout_interleaved = false;
  /// How often a clue of one real person meets one of another...
  std::size_t twins = 0;
  /// ...and how many training clues a fresh release would meet for each such case, at most.
  double hits_for_a_twin = 0;
  /// Whether the clues are mostly long numbers or codes, which come from no short list.
  bool are_long_codes = false;
  /// Whether many are short words of letters alone, for which no decoy can be made.
  bool has_single_words = false;
  /// The clues' mean length.
  std::size_t mean_bytes = 0;
};

/// A real column whose values were sought, or two that make up a name.
struct SearchedColumn {
  /// The index of its table.
  std::size_t table = 0;
  std::vector<std::string> names;
  /// Whether it is also a feature, or a pair of columns, and so is worth a mention only if it leaks.
  bool is_incidental = false;
  /// The share of training rows whose value another person has too.
  double twin_share = 0;
  /// Only those in which something was found.
  std::vector<Sighting> sightings;
};

/// Plain counters are not sought, since any other counter repeats them.
std::vector<SearchedColumn> search_release(std::span<const SearchedTable> tables);

}  // namespace synthwatch
