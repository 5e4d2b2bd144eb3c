#pragma once

#include <span>

#include "search/search.hpp"
#include "sections/evidence.hpp"

namespace synthwatch {

/// Searches all the text of the release's tables for real values, and what their readers left out for real
/// rows. Returns the figures of each real column that was sought. Flags rows of the first table only.
Named<IdentifierCheck> check_text(std::span<const SearchedTable> tables, Evidence& evidence);

}  // namespace synthwatch
