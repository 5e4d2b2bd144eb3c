#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/random.hpp"
#include "search/spelling.hpp"

// The 64-bit keys under which a real value is filed and a release's text is looked up.
namespace synthwatch {

enum class KeyKind : std::uint8_t {
  run,       ///< Consecutive letters.
  bag,       ///< A few tokens in any order.
  deletion,  ///< A whole text, less at most one letter. Texts that are one edit apart share such a key.
  rounded,   ///< A long number, to the digits that a double keeps.
  shingle,   ///< `shingle_tokens` consecutive tokens.
  passage,   ///< `passage_tokens` consecutive tokens.
};

/// Three tokens survive the editing of every tenth word three times in four. Eight seldom recur by chance.
inline constexpr std::size_t shingle_tokens = 3;
inline constexpr std::size_t passage_tokens = 8;
/// A name with its titles, or a code with its parts, has at most this many tokens.
inline constexpr std::size_t most_bag_tokens = 6;
/// A run this long is found anywhere in a text, by its first letters. A shorter one must be whole tokens.
inline constexpr std::size_t anchor_letters = 6;
/// One bit of a 64-bit mask stands for each length of run. A longer run is found only as a whole text.
inline constexpr std::size_t most_run_letters = anchor_letters + 63;
/// Shorter values are one edit from too many others. Longer ones have shingles.
inline constexpr std::size_t fewest_edited_letters = 7;
inline constexpr std::size_t most_edited_letters = 40;

struct SearchKey {
  std::uint64_t hash = 0;
  /// The number of what it was made from.
  std::uint32_t clue = 0;
  /// For a run that can be found anywhere: the hash of its first letters. Its length is then not 0.
  std::uint32_t anchor : 22 = 0;
  std::uint32_t length : 7 = 0;
  std::uint32_t kind : 3 = 0;

  bool operator<(const SearchKey& other) const {
    return hash != other.hash ? hash < other.hash : clue < other.clue;
  }
};

inline std::uint64_t key_hash(KeyKind kind, std::uint64_t content) {
  return mix_hash(static_cast<std::uint64_t>(kind) << 56, content);
}

inline SearchKey make_key(KeyKind kind, std::uint64_t content) {
  return {.hash = key_hash(kind, content), .kind = static_cast<std::uint32_t>(kind) & 7};
}

inline std::uint32_t anchor_at(const Spelling& text, std::size_t begin) {
  return static_cast<std::uint32_t>(text.hash(begin, begin + anchor_letters) * 0xd6e8feb86659fd93 >> 42);
}

/// A token's part of a bag, which is the sum of such parts.
inline std::uint64_t bag_part(const Spelling& text, const Token& token) {
  return mix_hash(0, text.hash(text.after_zeros(token.begin, token.end), token.end));
}

/// The hash of `count` tokens from the `first`.
inline std::uint64_t tokens_hash(const Spelling& text, std::size_t first, std::size_t count) {
  return text.hash(text.tokens()[first].begin, text.tokens()[first + count - 1].end);
}

SearchKey run_key(const Spelling& text, std::size_t begin, std::size_t end);

/// What is left of the number that `text` starts with, once it is a double written with 15 digits. None
/// unless it is too long for a double to keep.
std::optional<std::uint64_t> rounded_content(std::string_view text);

}  // namespace synthwatch
