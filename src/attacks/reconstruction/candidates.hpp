#pragma once

#include <span>

#include "attacks/reconstruction/junctions.hpp"

namespace synthwatch::reconstruction {

/// A place where a real row may be, and what suggested it.
struct Candidate {
  /// On the real table's grid.
  Position position;
  /// The release rows from which it takes its copied columns.
  Indices witnesses;
  /// The lines of the junction here, if there is one.
  std::size_t lines = 0;
  /// The crossings here of lines through close pairs of release rows...
  std::size_t crossings = 0;
  /// ...and, of the most precise of them, the variance of its coordinates and its misfit.
  double variance = missing;
  double misfit = missing;
  /// How far the crossing was from the grid, in steps.
  double off_grid = missing;
};

/// The release's own rows, since a blend often falls on an end of its segment, the junctions, and the most
/// precise crossings, at most one for each release row. No two have the same position.
std::vector<Candidate> find_candidates(const BlendSpace& space, const Scatter& scatter,
                                       std::span<const Junction> junctions);

/// What the filter sees of each candidate: how the release lies around it.
Matrix<float> describe_candidates(const BlendSpace& space, const Scatter& scatter,
                                  std::span<const Candidate> candidates);

}  // namespace synthwatch::reconstruction
