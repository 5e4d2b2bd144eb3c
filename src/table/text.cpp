#include "table/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace synthwatch {
namespace {

bool is_control(char c) {
  return static_cast<unsigned char>(c) < ' ' || c == '\x7f';
}

bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

const utf8proc_uint8_t* unsigned_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string fold_unicode(std::string_view text) {
  constexpr auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_STABLE | UTF8PROC_COMPAT | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(unsigned_bytes(text), std::ssize(text), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

}  // namespace

bool is_ascii(std::string_view text) {
  return std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; });
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(unsigned_bytes(text), std::ssize(text), &point);
    if (length < 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

bool is_all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string fold(std::string_view text) {
  std::string folded = is_ascii(text) ? std::string(text) : fold_unicode(text);
  char* const letters = folded.data();
  std::size_t size = 0;
  for (const char c : std::string_view(folded)) {
    if (c != ' ' && !is_control(c)) {
      letters[size++] = static_cast<char>(c + ('a' - 'A') * static_cast<int>(is_upper(c)));
    } else if (is_space(c) && size > 0 && letters[size - 1] != ' ') {
      letters[size++] = ' ';
    }
  }
  folded.resize(size > 0 && folded[size - 1] == ' ' ? size - 1 : size);
  return folded;
}

std::string label_key(std::string folded) {
  std::size_t size = 0;
  for (std::size_t i = 0; i < folded.size(); ++i) {
    const bool parts_digits = size > 0 && is_digit(folded[size - 1]) && is_digit(folded[i + 1]);
    if (folded[i] != ' ' || parts_digits) folded[size++] = folded[i];
  }
  const bool ends_sentence = size > 2 && folded[size - 1] == '.' && is_lower(folded[size - 2]);
  folded.resize(ends_sentence ? size - 1 : size);
  return folded;
}

std::string header_key(std::string_view name) {
  std::string key = fold(name);
  std::erase_if(key, [](char c) { return is_ascii({&c, 1}) && !is_lower(c) && !is_digit(c); });
  if (key.size() > 1 && key[0] == 'x' && is_digit(key[1])) key.erase(0, 1);
  return key.empty() ? fold(name) : key;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const auto length = utf8proc_iterate(unsigned_bytes(text), std::ssize(text), &point);
    const utf8proc_category_t category = length < 0 ? UTF8PROC_CATEGORY_CC : utf8proc_category(point);
    const bool is_joiner = point == 0x200c || point == 0x200d;  // Persian and Indic spelling need these two.
    if (category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
        category == UTF8PROC_CATEGORY_ZP) {
      shown += ' ';
    } else if (category != UTF8PROC_CATEGORY_CF || is_joiner) {
      shown += text.substr(0, length);
    }
    text.remove_prefix(length < 0 ? 1 : length);
  }
  return shown;
}

std::string printable_name(std::string_view name) {
  constexpr std::size_t terminal_width = 80;
  std::size_t size = std::min(name.size(), terminal_width);
  while (size > 0 && size < name.size() && (name[size] & 0xc0) == 0x80) --size;  // Keeps characters whole.
  return printable(name.substr(0, size)) + (size < name.size() ? "..." : "");
}

std::string quoted_name(std::string_view name) {
  return "'" + printable_name(name) + "'";
}

Marker missing_marker(std::string_view folded) {
  if (folded.empty()) return Marker::blank;
  if (folded.size() > longest_marker) return Marker::none;
  if (is_one_of(folded, {"na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "<na>", "\\n", "?", ".", "#n/a",
                         "#na", "#null!", "#div/0!", "#value!", "#num!", "#ref!", "#name?"})) {
    return Marker::usual;
  }
  const bool is_special_missing =
      folded.size() == 2 && folded[0] == '.' && is_lower(folded[1]);  // SAS, Stata
  const bool is_weak = is_one_of(folded, {"none", "missing", "nil", "-", "--", "–", "—", ".."});
  return is_special_missing || is_weak ? Marker::weak : Marker::none;
}

bool looks_like_formula(std::string_view text) {
  const std::size_t start = text.find_first_not_of("' \t\r\n");
  return start != std::string_view::npos && start + 1 < text.size() &&
         std::string_view("=+-@").find(text[start]) != std::string_view::npos;
}

void WordIndex::reserve(std::size_t words) {
  words_.reserve(words);
}

std::int32_t WordIndex::add(std::string_view word) {
  if (2 * words_.size() >= slots_.size()) grow(std::max<std::size_t>(16, 4 * slots_.size()));
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>{}(word));
  for (std::size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.code < 0) {
      slot = {hash, static_cast<std::int32_t>(words_.size())};
      words_.emplace_back(word);
      return slot.code;
    }
    if (slot.hash == hash && words_[slot.code] == word) return slot.code;
  }
}

void WordIndex::grow(std::size_t slots) {
  std::vector<Slot> larger(slots);
  for (const Slot& slot : slots_) {
    if (slot.code < 0) continue;
    std::size_t at = slot.hash;
    while (larger[at & (larger.size() - 1)].code >= 0) ++at;
    larger[at & (larger.size() - 1)] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace synthwatch
