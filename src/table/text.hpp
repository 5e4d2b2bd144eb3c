#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace synthwatch {

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

inline bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

inline bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (text.size() == choice.size() && (text.empty() || (text[0] == choice[0] && text == choice)))
      return true;
  }
  return false;
}

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
bool is_all_digits(std::string_view text);
std::string_view trim(std::string_view text);

/// Lower case in Unicode's compatibility form, without control characters, and with single spaces.
std::string fold(std::string_view text);

/// Equal for labels that differ only in case, spacing, Unicode form or a final period. Takes folded text.
std::string label_key(std::string folded);

/// Equal for headers that differ only in case, punctuation or the X that R puts before a digit.
std::string header_key(std::string_view name);

/// The text as one line that cannot steer a terminal: control characters, line breaks and bytes that are not
/// UTF-8 become spaces, and the marks that set the direction of writing are dropped.
std::string printable(std::string_view text);

/// The same, shortened.
std::string printable_name(std::string_view name);
std::string quoted_name(std::string_view name);

/// How far a word means "missing".
enum class Marker : std::uint8_t {
  none,
  weak,   ///< "None", "-": a missing value among numbers, and usually a level among labels.
  usual,  ///< "NA", "NULL", "?": a missing value, unless the column shows that it is a level.
  blank,  ///< Spaces only.
};

inline constexpr std::size_t longest_marker = 8;

Marker missing_marker(std::string_view folded);

/// Whether a spreadsheet would run the text as a formula, once any leading apostrophes are gone.
bool looks_like_formula(std::string_view text);

/// Numbers distinct texts in the order that they are first seen.
class WordIndex {
 public:
  void reserve(std::size_t words);
  std::int32_t add(std::string_view word);
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }
  std::vector<std::string> release() && { return std::move(words_); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::int32_t code = -1;
  };

  void grow(std::size_t slots);

  std::vector<std::string> words_;
  /// Open addressing, at most half full, with a power of two as its size.
  std::vector<Slot> slots_;
};

}  // namespace synthwatch
