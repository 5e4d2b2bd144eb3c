#pragma once

#include <vector>

#include "attacks/reconstruction/blend_space.hpp"

namespace synthwatch::reconstruction {

/// A place where the ends of two or more lines meet. At least two of them are drawn through three or more
/// release rows.
struct Junction {
  /// On the real table's grid.
  Position position;
  /// For each line, the release row at its near end.
  Indices witnesses;

  [[nodiscard]] std::size_t lines() const { return witnesses.size(); }
};

/// The junctions of a release made with `k` neighbours and `rows_per_seed` rows for each real row.
std::vector<Junction> find_junctions(const BlendSpace& space, const Scatter& scatter, std::size_t k,
                                     double rows_per_seed);

/// `recon_smote` (Ganev et al.): the rows at which three or more lines meet.
Frame recon_smote(const BlendSpace& space, const Frame& release, std::vector<Junction> junctions);

}  // namespace synthwatch::reconstruction
