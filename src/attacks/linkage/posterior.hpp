#pragma once

#include "attacks/linkage/guesses.hpp"

namespace synthwatch {

/// For each of the `known` real rows, the release row that it most probably made. Each guess uses that row,
/// the release and the generator, and no other real row. `seed` in a guess is the row of `known`, and the
/// confidence is the posterior probability that the guess is right.
std::vector<LinkGuess> most_probable_outputs(const Frame& known, const Frame& release,
                                             const GeneratorOptions& options, std::uint64_t seed);

}  // namespace synthwatch
