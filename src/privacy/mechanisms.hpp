#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "privacy/secret_bits.hpp"

// Samplers that work in whole numbers alone, after Canonne, Kamath and Steinke (arXiv:2004.00010). Noise that
// is drawn in floating point has gaps, which give away the value that it was added to.
namespace synthwatch {

/// `count` whole numbers, each x with a chance proportional to exp(-x^2 / (2 variance)). The variance, from
/// 2^-20 to 2^60, is first rounded up to a multiple of 2^-20.
std::vector<std::int64_t> discrete_gaussian(std::size_t count, double variance, SecretBits& bits);

/// One of the allowed places, i with a chance proportional to exp(epsilon * scores[i] / (2 sensitivity)).
/// Epsilon, below 2^16, is first rounded down to a multiple of 2^-40. `is_allowed` must hold for some place.
/// It is asked about as few as possible, and which those are is secret: it must keep no record of them.
std::size_t exponential_mechanism(std::span<const std::int64_t> scores, std::int64_t sensitivity,
                                  double epsilon, const std::function<bool(std::size_t)>& is_allowed,
                                  SecretBits& bits);

}  // namespace synthwatch
