#pragma once

#include <string>
#include <vector>

#include "table/frame.hpp"

namespace synthwatch {

/// The names of the columns that vary, those whose values tell most about a person first.
std::vector<std::string> by_entropy(const Frame& people);

}  // namespace synthwatch
