#pragma once

#include <cstdint>
#include <vector>

#include "base/sequences.hpp"
#include "synthwatch/generate.hpp"
#include "synthwatch/knowledge.hpp"
#include "table/frame.hpp"

// The attacks that say which real row a release row came from. None of them sees the true links.
namespace synthwatch {

struct LinkGuess {
  /// A row of the release.
  std::size_t output = 0;
  /// A row of the real table.
  std::size_t seed = 0;
  double confidence = 0;
};

using LinkGuesses = std::vector<LinkGuess>;

struct LinkAttempt {
  std::string name;
  Knowledge attacker;
  LinkGuesses guesses;
  /// It only shows what chance gives.
  bool is_blind = false;
};

/// `random`, `nearest` and `nearest_latent`: a guess for each output.
std::vector<LinkAttempt> link_by_distance(const Frame& real, const Frame& outputs, std::size_t components,
                                          std::uint64_t seed);

/// `likelihood` and `assignment`: a guess for each output. They are some of a release of `release_rows`.
std::vector<LinkAttempt> link_by_likelihood(const Frame& real, const Frame& outputs, std::size_t release_rows,
                                            const GeneratorOptions& options, std::uint64_t seed);

/// `restricted` and its baselines `restricted_nearest` and `restricted_nearest_latent`: a guess for each of
/// the `targets`, made from that real row and the release alone.
std::vector<LinkAttempt> link_restricted(const Frame& real, const Indices& targets, const Frame& release,
                                         const GeneratorOptions& options, std::uint64_t seed);

/// How many outputs `link_by_likelihood` can take if it is to model a number of seeds in proportion to
/// `targets`.
std::size_t affordable_outputs(std::size_t real_rows, std::size_t targets);

}  // namespace synthwatch
