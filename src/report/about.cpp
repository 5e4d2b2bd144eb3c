#include "report/about.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "base/fail.hpp"
#include "base/sequences.hpp"
#include "io/bytes.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

constexpr const char* about_example = R"({"title": "Trial 12", "author": "A. Jansen"})";

/// The parser's position and reason. What it last read is left out, since the file may be a real table given
/// by mistake.
std::string_view parser_reason(std::string_view message) {
  message = message.substr(0, message.find("; last read"));
  return message.substr(message.find(' ') + 1);
}

}  // namespace

Named<std::string> about_from_json(std::string_view text, std::string_view source) {
  nlohmann::json json;
  try {
    json = nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    fail("{}: {}. The file must be JSON, saved as UTF-8, like {}", source, parser_reason(error.what()),
         about_example);
  } catch (const nlohmann::json::out_of_range&) {
    fail("{} holds a number where a text in quotes belongs; write it like {}", source, about_example);
  }
  if (!json.is_object()) fail("{} is not a JSON object; write it like {}", source, about_example);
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
