#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "synthwatch/estimate.hpp"

// The user's texts for the page that is signed.
namespace synthwatch {

/// In the order of the page.
inline constexpr std::array<std::string_view, 6> about_keys{"title",     "author",    "date",
                                                            "recipient", "generator", "purpose"};

/// Reads a JSON object of texts with some of those keys, and refuses anything else. `source` names it in
/// messages.
Named<std::string> about_from_json(std::string_view text, std::string_view source);
Named<std::string> read_about(const std::filesystem::path& path);

}  // namespace synthwatch
