#include "search/forms.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <span>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

/// 48 bits, which chance all but never matches, and the 32 bits of the shortest hash that people publish.
constexpr std::size_t digest_digits = 12;
constexpr std::size_t short_digest_digits = 8;
/// Five groups of three bytes, which the shortest hash has.
constexpr std::size_t base64_bytes = 15;
/// A phone number without its country's code and its leading zero.
constexpr std::size_t long_number_digits = 9;
/// Shorter numbers are years, doses and prices in a note, and house numbers in a short value.
constexpr std::size_t fewest_digits_in_prose = 6;
constexpr std::size_t fewest_digits = 4;
constexpr std::size_t fewest_word_letters = 5;
constexpr std::size_t fewest_code_letters = 7;
constexpr std::size_t fewest_prose_words = 5;

bool is_short(const Spelling& spelling) {
  return spelling.tokens().size() <= most_bag_tokens;
}

/// Digits count as one number across the punctuation of "(020) 7946-0018", but not across a comma.
bool continues_number(const Token& token) {
  return token.is_number && token.gap <= (token.separator == ' ' || token.separator == '-' ? 2 : 1) &&
         std::string_view(" -./)").find(token.separator) != std::string_view::npos;
}

std::vector<std::string> numbers_in(const Spelling& spelling, bool are_long) {
  const std::vector<Token>& tokens = spelling.tokens();
  std::vector<std::string> numbers;
  const auto add = [&](std::size_t begin, std::size_t end) {
    const std::size_t digits = end - spelling.after_zeros(begin, end);
    // The end of a long number is what stays when its country's code is dropped or rewritten.
    const bool is_cut = digits > long_number_digits + 1;
    const bool is_all = end - begin == spelling.letters().size();
    if (digits < (is_short(spelling) ? fewest_digits : fewest_digits_in_prose) || (is_all && !is_cut) ||
        (digits >= long_number_digits) != are_long)
      return;
    const std::size_t kept = is_cut ? long_number_digits : digits;
    numbers.push_back(spelling.letters().substr(end - kept, kept));
  };
  for (std::size_t first = 0, next = 1; first < tokens.size(); first = next++) {
    if (!tokens[first].is_number) continue;
    while (next < tokens.size() && continues_number(tokens[next])) ++next;
    add(tokens[first].begin, tokens[next - 1].end);
    for (std::size_t i = first; i < next && next > first + 1; ++i) {
      if (tokens[i].size() >= fewest_digits_in_prose) add(tokens[i].begin, tokens[i].end);
    }
  }
  return numbers;
}

/// What is left of each number in a short value once it is shortened, or what it is recoded to.
std::vector<std::string> disguised_numbers_in(const Spelling& spelling, Form form) {
  const std::vector<Token>& tokens = spelling.tokens();
  std::vector<std::string> parts;
  for (std::size_t first = 0, next = 1; first < tokens.size() && is_short(spelling); first = next++) {
    if (!tokens[first].is_number) continue;
    while (next < tokens.size() && continues_number(tokens[next])) ++next;
    const std::size_t begin = spelling.after_zeros(tokens[first].begin, tokens[next - 1].end);
    const std::string digits = spelling.letters().substr(begin, tokens[next - 1].end - begin);
    if (digits.size() <= anchor_letters) continue;
    if (form == Form::number_end) {
      parts.push_back(digits.substr(0, anchor_letters));
      parts.push_back(digits.substr(digits.size() - anchor_letters));
      continue;
    }
    parts.emplace_back(digits.rbegin(), digits.rend());
    std::uint64_t number = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec == std::errc())
      parts.push_back(fmt::format("{:x}", number));
  }
  // Leading zeros are not sought, and too little would be left.
  std::erase_if(parts, [](const std::string& part) { return part.starts_with("00"); });
  return parts;
}

std::vector<std::string> codes_in(std::string_view value) {
  constexpr std::string_view around = " \t\r\n\"'()[]{}<>,;:=|/";
  std::vector<std::string> codes;
  for (std::size_t begin = 0, end = 0; begin < value.size(); begin = end + 1) {
    end = std::min(value.find_first_of(around, begin), value.size());
    const std::string_view word = value.substr(begin, end - begin);
    const std::size_t at = word.find('@');
    if (at != std::string_view::npos && at >= fewest_code_letters) codes.emplace_back(word.substr(0, at));
    if (word.size() < fewest_code_letters || word.size() == value.size()) continue;
    const bool has_letter = std::ranges::any_of(word, [](char c) { return is_lower(c) || is_upper(c); });
    if (has_letter && word.find_first_of("@0123456789") != std::string_view::npos) codes.emplace_back(word);
  }
  return codes;
}

std::vector<std::string> name_parts_in(const Spelling& spelling, bool in_pairs) {
  const std::vector<Token>& tokens = spelling.tokens();
  const bool is_name = is_short(spelling);
  const auto is_word = [&](const Token& token) {
    return !token.is_number && token.size() > 1 && (is_name || token.is_capitalised);
  };
  // An e-mail address names its owner before the @.
  const std::size_t end =
      is_name ? std::ranges::find(tokens, '@', &Token::separator) - tokens.begin() : tokens.size();
  std::vector<std::string> parts;
  for (std::size_t first = 0; first < end && tokens.size() > (in_pairs ? 2 : 1); ++first) {
    if (!in_pairs) {
      if (is_word(tokens[first]) && tokens[first].size() >= fewest_word_letters)
        parts.emplace_back(spelling.text_of(tokens[first]));
      continue;
    }
    for (std::size_t second = first + 1; second < (is_name ? end : std::min(end, first + 2)); ++second) {
      if (!is_word(tokens[first]) || !is_word(tokens[second]) || (!is_name && tokens[second].gap == 0))
        continue;
      parts.emplace_back(spelling.text_of(tokens[first]))
          .append(" ")
          .append(spelling.text_of(tokens[second]));
    }
  }
  return parts;
}

void add_whole_keys(const Spelling& spelling, std::vector<SearchKey>& keys) {
  const std::string& letters = spelling.letters();
  const std::size_t begin = spelling.after_zeros(0, letters.size());
  keys.push_back(run_key(spelling, begin, letters.size()));
  const std::vector<Token>& tokens = spelling.tokens();
  const bool has_word = !std::ranges::all_of(tokens, &Token::is_number);
  if (tokens.size() > 1 && is_short(spelling) && has_word) {
    std::uint64_t bag = 0;
    for (const Token& token : tokens) bag += bag_part(spelling, token);
    keys.push_back(make_key(KeyKind::bag, bag));
  }
  if (has_word || letters.size() - begin <= exact_digits || (tokens.size() > 1 && tokens[1].separator == '.'))
    return;
  // A spreadsheet drops the last digits where other programs round them.
  std::string cut = letters.substr(begin, exact_digits);
  cut.resize(letters.size() - begin, '0');
  for (const auto content : {rounded_content(letters), rounded_content(cut)}) {
    if (content) keys.push_back(make_key(KeyKind::rounded, *content));
  }
}

/// A value as programs hash it: as it is, in either case, bare of punctuation, or as a float.
std::vector<std::string> hashed_spellings(std::string_view value, const Spelling& spelling) {
  std::vector<std::string> spellings{std::string(value)};
  std::string upper = spellings[0];
  for (char& c : upper) c = is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c;
  if (is_all_digits(value)) spellings.push_back(spellings[0] + ".0");
  for (const std::string& other : {fold(value), upper, spelling.letters()}) {
    if (!contains(spellings, other)) spellings.push_back(other);
  }
  return spellings;
}

/// The first bytes of a hash in the notation of `form`, or all of a value that is no longer.
std::string encoded(std::span<const unsigned char> bytes, Form form) {
  std::string text;
  if (form == Form::base64) {
    bytes = bytes.first(std::min(bytes.size(), base64_bytes));
    text.resize(2 * base64_bytes);
    text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), bytes.data(),
                                static_cast<int>(bytes.size())));
    return text;
  }
  for (std::size_t i = 0; i < (form == Form::digest ? digest_digits : short_digest_digits); ++i)
    text += "0123456789abcdef"[bytes[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15];
  return text;
}

void add_digest_keys(std::string_view value, const Spelling& spelling, Form form,
                     std::vector<SearchKey>& keys) {
  using Algorithm = std::unique_ptr<EVP_MD, decltype(&EVP_MD_free)>;
  const auto fetch = [](const char* name) {
    return Algorithm(EVP_MD_fetch(nullptr, name, nullptr), EVP_MD_free);
  };
  // Fetching an algorithm by name costs more than hashing a short value.
  static const std::array algorithms{fetch("MD5"), fetch("SHA1"), fetch("SHA256"), fetch("SHA512")};
  thread_local Spelling written;
  const auto add = [&](std::span<const unsigned char> bytes) {
    written.read(encoded(bytes, form));
    keys.push_back(run_key(written, 0, written.letters().size()));
  };
  if (form == Form::base64) add({reinterpret_cast<const unsigned char*>(value.data()), value.size()});
  for (const std::string& text : hashed_spellings(value, spelling)) {
    for (const Algorithm& algorithm : algorithms) {
      std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
      if (EVP_Digest(text.data(), text.size(), digest.data(), nullptr, algorithm.get(), nullptr) != 1)
        fail(
            "OpenSSL refuses MD5 or SHA here, so hashed identifiers cannot be found; audit on another "
            "machine");
      add(digest);
    }
  }
}

void add_deletion_keys(const Spelling& spelling, std::vector<SearchKey>& keys) {
  const std::size_t size = spelling.letters().size();
  if (size < fewest_edited_letters || size > most_edited_letters) return;
  keys.push_back(make_key(KeyKind::deletion, spelling.hash(0, size)));
  for (std::size_t place = 0; place < size; ++place)
    keys.push_back(make_key(KeyKind::deletion, spelling.hash_without(place)));
}

void add_prose_keys(const Spelling& spelling, KeyKind kind, std::size_t tokens, std::size_t thinning,
                    std::vector<SearchKey>& keys) {
  if (spelling.words() < fewest_prose_words) return;
  for (std::size_t first = 0; first + tokens <= spelling.tokens().size(); ++first) {
    const SearchKey key = make_key(kind, tokens_hash(spelling, first, tokens));
    if (thinning == 1 || (key.hash >> 24) % thinning == 0) keys.push_back(key);
  }
}

/// The first word, with the bytes of every accented letter.
std::string_view first_word(std::string_view text) {
  const auto is_letter = [](char c) { return is_lower(c) || is_upper(c) || (c & 0x80) != 0; };
  return text.substr(0, std::ranges::find_if_not(text, is_letter) - text.begin());
}

}  // namespace

bool is_part(Form form) {
  return form >= Form::long_number && form <= Form::word;
}

std::vector<std::string> parts_of(Form form, std::string_view value, const Spelling& spelling) {
  if (form == Form::code) return codes_in(value);
  if (form == Form::number_end || form == Form::recoded) return disguised_numbers_in(spelling, form);
  if (form == Form::word_pair || form == Form::word) return name_parts_in(spelling, form == Form::word_pair);
  return numbers_in(spelling, form == Form::long_number);
}

void add_keys(Form form, std::string_view clue, const Spelling& spelling, std::size_t thinning,
              std::vector<SearchKey>& keys) {
  if (spelling.tokens().empty()) return;
  switch (form) {
    case Form::digest:
    case Form::short_digest:
    case Form::base64:
      return add_digest_keys(clue, spelling, form, keys);
    case Form::misspelt:
      return add_deletion_keys(spelling, keys);
    case Form::edited:
      return add_prose_keys(spelling, KeyKind::shingle, shingle_tokens, thinning, keys);
    case Form::long_passage:
    case Form::passage:
      return add_prose_keys(spelling, KeyKind::passage, passage_tokens, thinning, keys);
    default:
      return add_whole_keys(spelling, keys);
  }
}

std::optional<std::string> decoy_of(std::string_view clue, std::string_view donor) {
  constexpr std::string_view digits = "0123456789";
  std::string decoy(clue);
  std::size_t ours = clue.size();
  std::size_t theirs = donor.size();
  for (int swapped = 0; swapped < 2; ++swapped) {
    ours = clue.substr(0, ours).find_last_of(digits);
    theirs = donor.substr(0, theirs).find_last_of(digits);
    if (ours == std::string_view::npos || theirs == std::string_view::npos) break;
    decoy[ours] = donor[theirs];
  }
  if (decoy != clue) return decoy;
  const std::string_view word = first_word(clue);
  const std::string_view rest = clue.substr(word.size());
  const std::string_view their_rest = donor.substr(first_word(donor).size());
  if (word.empty() || rest.empty() || their_rest.empty() || rest == their_rest || word == first_word(donor))
    return {};
  return decoy.replace(0, word.size(), first_word(donor));
}

bool HashSigns::allow(Form form) const {
  return form == Form::digest         ? digest
         : form == Form::short_digest ? short_digest
                                      : form != Form::base64 || base64;
}

void HashSigns::note(std::string_view text) {
  // Base64 changes to upper case at random, which words and codes seldom do twice.
  if (!base64 && text.size() >= short_digest_digits && text.find(' ') == std::string_view::npos) {
    const auto rises = [&](std::size_t at) { return is_lower(text[at]) && is_upper(text[at + 1]); };
    base64 = indices_where(text.size() - 1, rises).size() >= 2;
  }
  std::size_t run = 0;
  bool has_digit = false;
  bool has_letter = false;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const char c = at < text.size() ? text[at] : ' ';
    if (is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F')) {
      ++run;
      (is_digit(c) ? has_digit : has_letter) = true;
      continue;
    }
    if (has_digit && has_letter && run >= short_digest_digits)
      (run >= digest_digits ? digest : short_digest) = true;
    run = 0;
    has_digit = has_letter = false;
  }
}

}  // namespace synthwatch
