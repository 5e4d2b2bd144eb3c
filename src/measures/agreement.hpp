#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "measures/structure.hpp"
#include "synthwatch/results/utility.hpp"
#include "table/frame.hpp"

namespace synthwatch {

struct PairAgreement {
  std::size_t first = 0;
  std::size_t second = 0;
  Agreement agreement;
  /// If the two clearly go together in the training table.
  std::optional<Dependence> dependence;
};

struct Agreements {
  std::vector<Agreement> columns;
  /// At most 1,000, drawn at random.
  std::vector<PairAgreement> pairs;
};

/// The agreement of the release, and of the holdout if there is one, with the training table. The bins come
/// from `basis`: a number's deciles, or the 20 commonest levels and the rest. Missing values have a bin, as
/// have numbers beyond either end of the basis.
Agreements measure_agreement(const Frame& basis, const Frame& train, const Frame& release,
                             const Frame* holdout, std::uint64_t seed);

/// None of none.
std::optional<Agreement> mean_agreement(std::span<const Agreement> agreements);

}  // namespace synthwatch
