#pragma once

#include <string>
#include <string_view>

#include "model/passage.hpp"

// Text for the terminal. Control characters in it become spaces.
namespace synthwatch {

/// Aligned columns, each line indented by two spaces.
std::string to_text(const Grid& grid);

/// "156 persons, 994 rows"
std::string extent_of(const InputRecord& input);

/// A paragraph broken into indented lines.
std::string wrapped(std::string_view text, std::size_t indent = 0);

}  // namespace synthwatch
