#include <algorithm>
#include <cmath>

#include "base/sequences.hpp"
#include "options/option.hpp"
#include "table/numbers.hpp"
#include "table/typing.hpp"

namespace synthwatch {
namespace {

/// The shares of distinct values from which a column identifies. The more that its name or its cells look
/// personal, the less it takes. A person's key repeats in each of their rows, and joined files repeat an
/// index.
constexpr double distinct_if_name_hints = 0.9;
constexpr double distinct_in_labels = 0.8;
constexpr double distinct_in_personal_text = 0.4;
constexpr double distinct_in_row_names = 0.2;
constexpr double distinct_in_keys = 0.1;
/// Labels seldom have so many spaces, and sentences do.
constexpr std::size_t spaces_in_prose = 5;

/// The words of a header such as "customerID" or "Sample_code_number", in lower case.
std::vector<std::string> name_words(std::string_view name) {
  std::vector<std::string> words(1);
  char previous = ' ';
  for (const char c : name) {
    const bool is_letter = is_lower(c) || is_upper(c) || (c & 0x80) != 0;
    if (!words.back().empty() && (!is_letter || (is_upper(c) && is_lower(previous)))) words.emplace_back();
    if (is_letter) words.back() += c;
    previous = c;
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  for (std::string& word : words) word = fold(word);
  return words;
}

bool names_a_person(std::string_view word) {
  return is_one_of(
      word, {"patient", "pat", "pt", "subject", "subj", "usubj", "participant", "person", "customer", "cust",
             "client", "user", "member", "employee", "emp", "student", "respondent", "passenger"});
}

bool names_a_record(std::string_view word) {
  return names_a_person(word) ||
         is_one_of(word, {"record", "rec", "row", "case", "sample", "encounter", "order"});
}

bool says_identifier(std::string_view word) {
  if (is_one_of(word, {"id", "pid", "uid", "uuid", "guid", "identifier", "identifiant", "ident", "idnum",
                       "idno", "pidnum", "ssn", "mrn", "seqn", "iban"})) {
    return true;
  }
  return word.ends_with("id") && names_a_record(word.substr(0, word.size() - 2));
}

/// How far a header says that its column is an identifier.
enum class Hint { none, possible, clear };

Hint name_hint(std::string_view name) {
  const std::vector<std::string> words = name_words(name);
  if (name == row_names || says_identifier(words.front()) || says_identifier(words.back()))
    return Hint::clear;
  if (words.size() == 1) {
    const bool is_index =
        is_one_of(words[0], {"idx", "key", "rownames", "unnamed", "phone", "no", "nr", "obs"});
    return is_index || names_a_record(words[0]) ? Hint::possible : Hint::none;
  }
  const bool is_numbering = is_one_of(words.back(), {"number", "no", "nr", "nbr", "num", "key", "code"});
  return is_numbering && !is_one_of(words.front(), {"zip", "postal", "post", "total"}) ? Hint::possible
                                                                                       : Hint::none;
}

/// Filled cells and distinct values, each counted within a table: tables may number their rows separately.
struct Variety {
  std::size_t cells = 0;
  std::size_t distinct = 0;

  [[nodiscard]] bool exceeds(double share, std::size_t least) const {
    return distinct >= least && static_cast<double>(distinct) >= share * static_cast<double>(cells);
  }
};

Variety variety_of(std::span<const ColumnPart> parts) {
  Variety variety;
  for (const ColumnPart& part : parts) {
    variety.cells += part.values.size() - std::ranges::count_if(part.values, is_missing);
    variety.distinct += count_distinct({&part, 1});
  }
  return variety;
}

/// n measurements among s whole numbers repeat about n^2 / 2s times or more. A counter fills its range, or
/// a fifth of it after rows were dropped, and has under a twentieth of those repeats. Fewer than 8 expected
/// repeats could all be absent by chance.
bool is_counter(std::span<const ColumnPart> parts) {
  double rows = 0;
  for (const ColumnPart& part : parts) rows += static_cast<double>(part.values.size());
  double chance_repeats = 0;
  for (const ColumnPart& part : parts) {
    const auto [low, high] = finite_range({&part, 1});
    const double span = high - low + 1;
    const auto cells = static_cast<double>(part.filled());
    if (!(span >= 0.9 * cells && span <= 5 * rows)) return false;
    chance_repeats += cells * cells / (2 * span);
  }
  const Variety variety = variety_of(parts);
  return chance_repeats >= 8 && 20 * static_cast<double>(variety.cells - variety.distinct) <= chance_repeats;
}

bool has_name_word(std::string_view name, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(name_words(name),
                             [&](const std::string& word) { return is_one_of(word, choices); });
}

/// The reason, if the header and the variety together make an identifier.
std::string why_name_identifies(std::string_view name, const Variety& variety) {
  const Hint hint = name_hint(name);
  if (name == row_names && variety.exceeds(distinct_in_row_names, 2)) return "row names or an index";
  if (hint != Hint::none && variety.exceeds(distinct_if_name_hints, hint == Hint::clear ? 3 : 10)) {
    return "named like an identifier, and nearly every value is different";
  }
  if (hint == Hint::clear && variety.exceeds(distinct_in_keys, telling_cells)) {
    return "named like an identifier, with few rows for each value" +
           advice(" (name it in {} if it is the person)", "by"_option);
  }
  return "";
}

}  // namespace

KeyHint key_hint(std::string_view name) {
  std::vector<std::string> words = name_words(name);
  if (name == row_names || name_hint(name) == Hint::none) return KeyHint::none;
  if (words.size() == 1 && is_one_of(words[0], {"id", "uid", "ident", "identifier", "idnum", "idno"}))
    return KeyHint::bare;
  const std::string_view first = words.front();
  const bool is_personal =
      names_a_person(first.ends_with("id") ? first.substr(0, first.size() - 2) : first) ||
      has_name_word(name, {"pid", "pidnum", "ssn", "mrn", "seqn", "nhs"});
  return is_personal ? KeyHint::person : KeyHint::none;
}

bool names_sex(std::string_view name) {
  return has_name_word(name, {"sex", "gender"});
}

std::string why_numbers_identify(const MatchedColumn& column) {
  const std::span<const ColumnPart> parts = column.deciding();
  const std::string& name = column.field.name;
  const auto is_whole = [](const ColumnPart& part) { return decimals_needed(part.values) == 0; };
  if (!std::ranges::all_of(parts, is_whole)) return "";
  if (name_hint(name) != Hint::none) {
    std::string reason = why_name_identifies(name, variety_of(parts));
    if (!reason.empty()) return reason;
  }
  const bool is_measured =
      has_name_word(name, {"age", "year", "month", "week", "day", "days", "date", "time"});
  return !is_measured && is_counter(parts)
             ? "a counter: whole numbers that fill their range and do not repeat"
             : "";
}

void recognise_unique_labels(MatchedColumn& column) {
  const Field& field = column.field;
  if (field.levels.size() < telling_cells && name_hint(field.name) == Hint::none) return;
  const Variety variety = variety_of(column.deciding());
  std::size_t spaces = 0;
  for (const ColumnPart& part : column.deciding()) {
    for (const Word& word : part.words) spaces += word.count * std::ranges::count(word.folded, ' ');
  }
  const bool is_personal = has_name_word(field.name, {"name", "surname", "email", "phone", "address"});
  const bool is_prose = spaces >= spaces_in_prose * variety.cells;
  if (std::string reason = why_name_identifies(field.name, variety); !reason.empty()) {
    column.set_kind(FieldKind::identifier, std::move(reason));
  } else if (variety.exceeds(is_personal || is_prose ? distinct_in_personal_text : distinct_in_labels,
                             telling_cells)) {
    const bool is_text = 2 * spaces >= variety.cells;
    column.set_kind(is_text ? FieldKind::text : FieldKind::identifier,
                    is_text ? "free text that seldom repeats" : "codes that seldom repeat");
  }
}

}  // namespace synthwatch
