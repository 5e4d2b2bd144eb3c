#include "report/about.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "io/bytes.hpp"
#include "table/text.hpp"

namespace synthwatch {

Named<std::string> about_from_json(std::string_view text, std::string_view source) {
  // The parser's own message would quote the file, which may be a real table given by mistake.
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object()) {
    fail(R"({} is not a JSON object in UTF-8; write it like {{"title": "Trial 12", "author": "A. Jansen"}})",
         source);
  }
  for (const auto& item : json.items()) {
    if (!contains(about_keys, item.key()))
      fail("{}: unknown key {}; choose from {}", source, quoted_name(item.key()),
           fmt::join(about_keys, ", "));
    if (!item.value().is_string()) fail("{}: '{}' must be a text in quotes", source, item.key());
  }
  Named<std::string> texts;
  for (const std::string_view key : about_keys) {
    if (const auto given = json.find(key); given != json.end())
      texts.emplace_back(key, given->get<std::string>());
  }
  return texts;
}

Named<std::string> read_about(const std::filesystem::path& path) {
  return about_from_json(read_bytes(path), path.string());
}

}  // namespace synthwatch
