#pragma once

#include <cstdint>

#include "measures/handful.hpp"
#include "table/dataset.hpp"

namespace synthwatch {

/// People, each unlike the others, whom a release row matches too well for chance.
struct DistinctiveCopies {
  /// In all cells or in most.
  Handful equal;
  /// In no cell exactly, perhaps, but in all nearly.
  Handful near;
  /// The same, once the release's columns are put back on the real table's scales.
  Handful rescaled;
  /// The release matches people of the holdout in one of these ways, so the generator has seen them.
  bool copies_holdout = false;
};

/// Rates cannot show a handful of copies, since 2 against 0 is no evidence. So this weighs how much nearer a
/// release row is to a real row than any other person is, against how near real people come to each other and
/// the release to the holdout. Every row is examined, in time linear in the tables. `holdout` may be null.
DistinctiveCopies find_distinctive_copies(const TypedTable& train, const TypedTable& release,
                                          const TypedTable* holdout, std::uint64_t seed);

}  // namespace synthwatch
