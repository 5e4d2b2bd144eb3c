#pragma once

#include <functional>
#include <span>
#include <vector>

#include "measures/blocking.hpp"

namespace synthwatch {

/// A real row and the row nearest to it, in the release or among other people's real rows.
struct ClosePair {
  std::size_t row = 0;
  std::size_t partner = 0;
  bool in_release = false;
  /// How much nearer the partner is than the next real person, in nats.
  double lead = 0;
};

/// One way to tell how alike two rows are.
struct Likeness {
  const Points& real;
  const Points& release;
  PairTerm term = PairTerm::squared;
  /// The lead of the smaller of two values of the tile loop over the larger.
  std::function<double(float nearer, float farther)> lead;
  /// Pairs of no interest, such as equal rows. May be empty.
  std::function<bool(const ClosePair&)> is_left_out;
};

/// With blockings, `close_pairs` returns about this many pairs at most.
inline constexpr std::size_t most_screened_pairs = 1000;

/// For each real row, the pair with its nearest release row and the pair with the nearest row of another
/// person, greatest lead first. Pairs without a lead are dropped. The two kinds are treated alike, so that
/// the real pairs show what leads chance gives. With `blockings`, only the rows that have the greatest leads
/// within their blocks are compared with the whole tables.
std::vector<ClosePair> close_pairs(const Likeness& likeness, std::span<const std::size_t> persons,
                                   std::span<const Blocking> blockings);

}  // namespace synthwatch
