#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "measures/public_bins.hpp"

// What is true of every real row, such as "rtime <= dtime", and how often other tables break it.
namespace synthwatch {

struct Rule {
  /// It names only levels that many persons share.
  std::string text;
  /// A comparison with a missing number breaks nothing.
  std::function<bool(const Frame&, std::size_t row)> is_broken;
};

/// Finds signs, orders and sums of numbers, and levels, zeros or gaps that imply or exclude each other. They
/// are looked for in `sample`, and kept if all of `train` obeys them. A rule between columns counts only if
/// independent columns would often break it.
std::vector<Rule> find_rules(const RealSample& sample, const Frame& train, std::uint64_t seed);

/// Lists every rule that the release breaks, in the order given.
RuleFigures measure_rules(std::span<const Rule> rules, const Frame& release, const Frame* holdout);

}  // namespace synthwatch
