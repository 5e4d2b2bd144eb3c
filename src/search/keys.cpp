#include "search/keys.hpp"

#include <fmt/format.h>

#include <charconv>
#include <string>

namespace synthwatch {

SearchKey run_key(const Spelling& text, std::size_t begin, std::size_t end) {
  SearchKey key = make_key(KeyKind::run, text.hash(begin, end));
  if (end - begin >= anchor_letters && end - begin <= most_run_letters) {
    key.anchor = anchor_at(text, begin);
    key.length = end - begin;
  }
  return key;
}

std::optional<std::uint64_t> rounded_content(std::string_view text) {
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (!(number >= 1e15)) return {};
  std::uint64_t content = 0;
  for (const char letter : fmt::format("{:.14e}", number)) content = mix_hash(content, letter);
  return content;
}

}  // namespace synthwatch
