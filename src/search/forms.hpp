#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "search/keys.hpp"

// The forms in which a real value can come back, and the keys that find each.
namespace synthwatch {

enum class Form : std::uint8_t {
  whole,         ///< All of it, in any punctuation, case or order, or rounded to a double.
  digest,        ///< Twelve or more digits of its hash.
  short_digest,  ///< Eight digits of its hash.
  base64,        ///< It or its hash, in Base64.
  long_number,   ///< A number in it that is as long as a phone number.
  code,          ///< An e-mail address in it, the part before the @, or a word of letters and digits.
  number,        ///< A shorter number in it.
  number_end,    ///< The first or the last six digits of a longer number, as a mask or a cut leaves them.
  recoded,       ///< Such a number backwards, or in hexadecimal.
  word_pair,     ///< Two words of a name, or two capitalised words of a note.
  word,          ///< One such word, as a rare surname is.
  misspelt,      ///< All of it but for one letter.
  edited,        ///< Half of the wording that sets a note apart.
  long_passage,  ///< Twelve consecutive words of a note, or as much in several passages.
  passage,       ///< Eight consecutive words of a note.
};

inline constexpr std::size_t form_count = static_cast<std::size_t>(Form::passage) + 1;

/// Whether the clues of this form are parts of a value. Otherwise the value itself is the one clue.
bool is_part(Form form);

/// The parts of a value, for a form that `is_part`.
std::vector<std::string> parts_of(Form form, std::string_view value, const Spelling& spelling);

/// Appends the keys of a clue: none, if the form does not apply to it. Only one in `thinning` of a note's
/// keys is kept, and the same ones in every note.
void add_keys(Form form, std::string_view clue, const Spelling& spelling, std::size_t thinning,
              std::vector<SearchKey>& keys);

/// A made-up clue that chance supplies about as often as a real one: `clue` with the last two digits of
/// `donor`, or else with its first word. None if that gives either of them back.
std::optional<std::string> decoy_of(std::string_view clue, std::string_view donor);

/// The forms of hash that a text may hold, judging by its characters.
struct HashSigns {
  bool digest = false;
  bool short_digest = false;
  bool base64 = false;

  void note(std::string_view text);
  /// True also for every form that is no hash.
  [[nodiscard]] bool allow(Form form) const;
};

}  // namespace synthwatch
