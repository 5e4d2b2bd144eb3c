#pragma once

#include <cstdint>

#include "synthwatch/results/utility.hpp"
#include "table/frame.hpp"

namespace synthwatch {

/// The agreement of the release, and of the holdout if there is one, with the training table: `columns`,
/// `by_column` and `pairs`, over at most 1,000 pairs drawn at random. The bins come from `basis`: a number's
/// deciles, or the 20 commonest levels and the rest. Missing values have a bin, as have numbers beyond either
/// end of the basis.
UtilityFigures measure_agreement(const Frame& basis, const Frame& train, const Frame& release,
                                 const Frame* holdout, std::uint64_t seed);

}  // namespace synthwatch
