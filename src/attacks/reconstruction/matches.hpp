#pragma once

#include <cstdint>
#include <vector>

#include "attacks/reconstruction/blend_space.hpp"

namespace synthwatch::reconstruction {

enum class Match : std::uint8_t {
  miss,
  /// The numbers are off by one printed step in all, or on average by at most `near_error` of a standard
  /// deviation, and at most a quarter of the other columns differ.
  near,
  /// Equal at the printed precision: the real table's, or the release's where that is coarser.
  hit,
};

inline constexpr double near_error = 0.01;

/// The best match of each guess and of each real row.
struct MatchedGuesses {
  std::vector<Match> guesses;
  std::vector<Match> real;
  /// For each real row, the first guess that hits it, or `no_guess`.
  Indices first_hit;

  static constexpr std::size_t no_guess = SIZE_MAX;
};

/// A real row's match depends on that row and the guesses alone, so members and non-members are treated
/// alike.
MatchedGuesses match_guesses(const BlendSpace& space, const Frame& guesses, const Frame& real);

/// The share of some distinct real rows that another of them matches: what chance alone finds.
double near_twin_share(const BlendSpace& space, const Frame& real);

}  // namespace synthwatch::reconstruction
