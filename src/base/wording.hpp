#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "synthwatch/estimate.hpp"

// How findings and reports spell figures.
namespace synthwatch {

/// "21%", "4.3%", "0.05%". Only 0 and 1 give "0%" and "100%".
std::string percent(double share);
/// "21% (17% to 26%)"
std::string percent(const Estimate& share);
/// "0.70 (0.68 to 0.73)"
std::string decimal(const Estimate& figure);
/// "1,497"
std::string whole(double count);
/// "1 row", "1,497 rows"
std::string counted(std::size_t count, std::string_view noun);
/// "a, b and c". Past `most` items: "a, b and 5 more".
std::string listed(std::span<const std::string> items, std::size_t most = SIZE_MAX);

}  // namespace synthwatch
