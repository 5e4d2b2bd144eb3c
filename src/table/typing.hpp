#pragma once

#include <string>

#include "table/matching.hpp"

// The steps that give a column its type and its cells. Each looks at one column in all the tables.
namespace synthwatch {

/// Sets the field and every part's values.
void type_column(MatchedColumn& column);

/// The order of day and month that the part's own cells show.
DateOrder shown_order(const ColumnPart& part);

/// The format in which some table writes the column's dates: the declared one, or else eight digits if
/// another table holds something else. Empty if there is none.
std::string format_of_dates(const MatchedColumn& column);

/// Sets the values and the notation of a column of dates or times.
void read_dates(MatchedColumn& column);

/// Whole numbers in every table may still be dates. Converts a release's if, counted from another program's
/// epoch, clearly more of them are real values.
void reconcile_epochs(MatchedColumn& column);

/// Sets the field's levels, and the values as indices into them.
void read_levels(MatchedColumn& column);

/// If the column's words all say yes or no, gives them one spelling, and the numbers 1 and 0.
bool unify_truth_values(MatchedColumn& column);

/// Gives each number that is a real one but for its last digits, after single precision or another program's
/// printing, that real number's value.
void restore_last_digits(MatchedColumn& column);

/// Why whole numbers are an identifier, or "" if they are not.
std::string why_numbers_identify(const MatchedColumn& column);

/// How far a header says that its column is a person's key: "patient_id" does, and a bare "id" may.
enum class KeyHint { none, bare, person };
KeyHint key_hint(std::string_view name);

/// Whether a header stands for a person's sex.
bool names_sex(std::string_view name);

/// Makes a column with levels an identifier or free text, if it is one.
void recognise_unique_labels(MatchedColumn& column);

/// Throws if two tables seem to spell the same names in different encodings.
void check_header_encodings(std::span<const Table* const> tables);

/// A column that one table writes otherwise than the next sets every copy apart from its source. Throws if
/// the tables disagree on its encoding, its thousands or all of a few labels. Lesser differences get a note,
/// and a column whose many labels are all new in a release becomes an identifier.
void review_mismatches(MatchedColumn& column);

}  // namespace synthwatch
