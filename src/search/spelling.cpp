#include "search/spelling.hpp"

#include <utf8proc.h>

#include <array>

#include "table/text.hpp"

namespace synthwatch {
namespace {

constexpr std::uint64_t hash_base = 0x9e3779b97f4a7c15;

/// Chinese and Japanese, which have no spaces between words.
bool is_ideograph(utf8proc_int32_t point) {
  return point >= 0x3040 && point < 0xa000;
}

}  // namespace

void Spelling::add(std::string_view character, bool is_number, bool is_capital, bool stands_alone) {
  if (ends_word_ || stands_alone || gap_ > 0 || tokens_.back().is_number != is_number)
    tokens_.push_back({letters_.size(), 0, is_number, is_capital, gap_, separator_});
  words_ += ends_word_ || stands_alone ? 1 : 0;
  for (const char byte : character) letters_.push_back(byte);
  tokens_.back().end = letters_.size();
  gap_ = 0;
  separator_ = '\0';
  ends_word_ = stands_alone;
}

void Spelling::add_separator(char separator) {
  ++gap_;
  separator_ = separator;
  ends_word_ = ends_word_ || separator <= ' ';
}

void Spelling::add_ascii(char character, bool is_capital) {
  if (is_upper(character)) character = static_cast<char>(character - 'A' + 'a');
  if (is_lower(character) || is_digit(character)) {
    add({&character, 1}, is_digit(character), is_capital, false);
  } else {
    add_separator(character);
  }
}

std::size_t Spelling::add_unicode(std::string_view text) {
  utf8proc_int32_t written = 0;
  const auto size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &written);
  if (size < 0) return 1;
  constexpr auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
  std::array<utf8proc_int32_t, 18> points{};  // No character has a longer decomposition.
  const auto count = utf8proc_decompose_char(written, points.data(), points.size(), options, nullptr);
  const bool is_capital = utf8proc_category(written) == UTF8PROC_CATEGORY_LU;
  for (utf8proc_ssize_t i = 0; i < std::min(count, std::ssize(points)); ++i) {
    if (points[i] < 0x80) {
      add_ascii(static_cast<char>(points[i]), is_capital);
    } else if (utf8proc_category(points[i]) >
               UTF8PROC_CATEGORY_NO) {  // Letters, marks and digits come first.
      add_separator(' ');
    } else {
      std::array<char, 4> bytes{};
      const auto length = utf8proc_encode_char(points[i], reinterpret_cast<utf8proc_uint8_t*>(bytes.data()));
      add({bytes.data(), static_cast<std::size_t>(length)}, false, is_capital, is_ideograph(points[i]));
    }
  }
  return size;
}

void Spelling::read(std::string_view text) {
  letters_.clear();
  tokens_.clear();
  words_ = gap_ = 0;
  separator_ = '\0';
  ends_word_ = true;
  for (std::size_t at = 0; at < text.size();) {
    if ((text[at] & 0x80) != 0) {
      at += add_unicode(text.substr(at));
    } else {
      add_ascii(text[at], is_upper(text[at]));
      ++at;
      if (gap_ > 0) continue;
      // Most characters merely continue a token.
      const std::size_t first = at;
      const bool is_number = tokens_.back().is_number;
      while (at < text.size() && (is_number ? is_digit(text[at]) : is_lower(text[at]))) ++at;
      letters_.append(text.data() + first, at - first);
      tokens_.back().end = letters_.size();
    }
  }
  while (powers_.size() <= letters_.size()) powers_.push_back(powers_.back() * hash_base);
  prefixes_.resize(letters_.size() + 1);
  for (std::size_t i = 0; i < letters_.size(); ++i)
    prefixes_[i + 1] = prefixes_[i] * hash_base + static_cast<unsigned char>(letters_[i]);
}

}  // namespace synthwatch
