#pragma once

#include <cstdint>

#include "attacks/reconstruction/blend_space.hpp"
#include "synthwatch/generate.hpp"

namespace synthwatch::reconstruction {

/// What the attacker knows beside the release. It holds no member.
struct Briefing {
  GeneratorOptions generator;
  /// Release rows for each real row.
  double rows_per_seed = 1;
  /// Real rows that the generator never saw, or null.
  const Frame* reference = nullptr;
  std::uint64_t seed = 0;
};

/// Distinct guesses of real rows. They are only ever counted: nothing outside the engine may see them.
struct GuessedRows {
  Frame recon_smote;
  /// Every candidate of `recon_segments`, likeliest first...
  Frame ranked;
  /// ...of which its filter keeps this many.
  std::size_t kept = 0;
  /// Whether the shadow runs were made from the reference, and not from the release.
  bool used_reference = false;
};

/// Runs both attacks. The space has at least two blended columns.
GuessedRows reconstruct(const BlendSpace& space, const Frame& release, const Briefing& briefing);

}  // namespace synthwatch::reconstruction
