#pragma once

#include <fmt/format.h>

#include <array>
#include <functional>
#include <string>

#include "base/random.hpp"
#include "base/sequences.hpp"
#include "synthwatch/table.hpp"

// Made-up names, numbers and notes. Each is a function of a person's number.
namespace synthwatch::people {

using Cell = std::function<std::string(std::size_t)>;

inline std::string word(std::uint64_t number, std::size_t syllables) {
  Random random(number, "word");
  std::string text;
  for (std::size_t i = 0; i < syllables; ++i)
    text += {"bdfghklmnprstvz"[random.below(15)], "aeiou"[random.below(5)]};
  text[0] = static_cast<char>(text[0] - 'a' + 'A');
  return text;
}

inline std::string first_name(std::size_t person) {
  return word(mix_hash(1, person) % 400, 3);
}

inline std::string last_name(std::size_t person) {
  return word(1000 + mix_hash(2, person) % 3000, 4);
}

inline std::string name(std::size_t person) {
  return first_name(person) + " " + last_name(person);
}

inline std::string id(std::size_t person) {
  return std::to_string(10'000'000 + mix_hash(3, person) % 90'000'000);
}

inline std::string phone(std::size_t person) {
  const std::string digits = std::to_string(2'000'000'000 + mix_hash(4, person) % 8'000'000'000);
  return fmt::format("{}-{}-{}", digits.substr(0, 3), digits.substr(3, 3), digits.substr(6));
}

/// Boilerplate, and twelve words of a small vocabulary.
inline std::string note(std::size_t person) {
  Random random(person, "note");
  std::string text = "seen in the clinic today and reports";
  for (int i = 0; i < 12; ++i) text += " a" + word(random.below(1 + random.below(200)), 2).substr(1);
  return text;
}

inline Column column(const std::string& header, std::size_t first, std::size_t rows, const Cell& cell) {
  return text_column(header, tabulate(rows, [&](std::size_t row) { return cell(first + row); }));
}

}  // namespace synthwatch::people
