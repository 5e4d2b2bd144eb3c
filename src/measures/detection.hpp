#pragma once

#include <cstdint>
#include <optional>

#include "stats/labels.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// How well boosted trees tell the two sides' rows apart, as an AUC. They learn from half the persons and are
/// tested on the others. None if a side has too few.
std::optional<Estimate> measure_detection(const Frame& rows, const Labels& labels, std::uint64_t seed);

}  // namespace synthwatch
