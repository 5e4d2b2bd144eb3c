#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace synthwatch {

/// A run of letters or a run of digits. In scripts that are written without spaces, one character.
struct Token {
  /// Its place in `Spelling::letters`.
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_number = false;
  bool is_capitalised = false;
  /// How many characters part it from the token before, and the last of them (a space unless it is ASCII).
  std::size_t gap = 0;
  char separator = '\0';

  [[nodiscard]] std::size_t size() const { return end - begin; }
};

/// A text without what a copy is free to change: case, accents, spacing and punctuation. One object can read
/// many texts in turn, and keeps its memory.
class Spelling {
 public:
  Spelling() = default;
  explicit Spelling(std::string_view text) { read(text); }

  void read(std::string_view text);

  /// The tokens' characters, with nothing between them.
  [[nodiscard]] const std::string& letters() const { return letters_; }
  [[nodiscard]] const std::vector<Token>& tokens() const { return tokens_; }
  [[nodiscard]] std::string_view text_of(const Token& token) const {
    return std::string_view(letters_).substr(token.begin, token.size());
  }
  /// How many words a reader would count.
  [[nodiscard]] std::size_t words() const { return words_; }

  /// A polynomial hash of the letters from `begin` to `end`, in constant time (Karp and Rabin).
  [[nodiscard]] std::uint64_t hash(std::size_t begin, std::size_t end) const {
    return prefixes_[end] - prefixes_[begin] * powers_[end - begin];
  }
  /// The hash of all the letters but one.
  [[nodiscard]] std::uint64_t hash_without(std::size_t place) const {
    return hash(0, place) * powers_[letters_.size() - place - 1] + hash(place + 1, letters_.size());
  }
  /// The first place from `begin` that is no padding zero. It leaves at least one letter before `end`.
  [[nodiscard]] std::size_t after_zeros(std::size_t begin, std::size_t end) const {
    while (begin + 1 < end && letters_[begin] == '0') ++begin;
    return begin;
  }

 private:
  void add(std::string_view character, bool is_number, bool is_capital, bool stands_alone);
  void add_separator(char separator);
  void add_ascii(char character, bool is_capital);
  /// Returns how many bytes the first character has.
  std::size_t add_unicode(std::string_view text);

  std::string letters_;
  std::vector<Token> tokens_;
  std::vector<std::uint64_t> prefixes_;
  std::vector<std::uint64_t> powers_{1};
  std::size_t words_ = 0;
  /// What has come since the last letter.
  std::size_t gap_ = 0;
  char separator_ = '\0';
  bool ends_word_ = true;
};

}  // namespace synthwatch
