#pragma once

#include <string>
#include <string_view>

#include "report/front_page.hpp"

// Text for the terminal. Control characters in it become spaces.
namespace synthwatch {

/// Aligned columns, each line indented by two spaces.
std::string to_text(const Grid& grid);

/// "156 persons, 994 rows"
std::string extent_of(const InputRecord& input);

/// The verdict, its answers, the steps and what was searched for.
std::string to_text(const FrontPage& page);
/// What the annex has, for a user who will not see it: each finding, and each section's figures.
std::string findings_text(const AuditResult& result);
std::string sections_text(const AuditResult& result);

/// A title over its items. Nothing, if there are none.
std::string bulleted(const std::string& title, const std::vector<std::string>& items);

/// A paragraph broken into indented lines.
std::string wrapped(std::string_view text, std::size_t indent = 0);

}  // namespace synthwatch
