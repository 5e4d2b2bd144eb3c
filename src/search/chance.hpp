#pragma once

#include "search/search.hpp"

namespace synthwatch {

/// Whether chance explains a sighting. The p-values allow for the other sightings of its column.
struct Odds {
  /// Enough was found, on both sides together, for a test. One that is not costs the others nothing.
  bool is_tested = false;
  /// Training persons are found more often than holdout persons. 1 without a holdout.
  double p_against_holdout = 1;
  /// They are found more often than the decoys and the real tables' own twins explain. It needs no holdout.
  double p_against_chance = 1;
  /// The holdout's persons are found beyond chance as well, so the generator has seen them.
  bool has_seen_holdout = false;
  /// Too few for the tests, but more than chance is likely to supply.
  bool is_suspect = false;
  /// At least three long numbers or codes, and no sign that chance supplies any.
  bool is_handful = false;
};

/// Whether the sighting would stand out if no decoy were found. If not, none need be sought.
bool needs_decoys(const Sighting& seen);

/// One for each sighting.
std::vector<Odds> odds_of(const SearchedColumn& column);

}  // namespace synthwatch
