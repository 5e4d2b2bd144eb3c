#include "privacy/mechanisms.hpp"

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <stdexcept>

#include "base/sequences.hpp"

namespace synthwatch {
namespace {

/// No product below can overflow it: the largest is the square of 63 + 31 + 20 bits.
using WideInteger = boost::multiprecision::int256_t;

constexpr std::int64_t variance_denominator = std::int64_t{1} << 20;
constexpr std::int64_t epsilon_denominator = std::int64_t{1} << 40;

/// True with the chance top / bottom. It compares that fraction's binary digits with random ones.
template <class Integer>
bool bernoulli(Integer top, const Integer& bottom, SecretBits& bits) {
  while (true) {
    top *= 2;
    const bool digit = top >= bottom;
    if (digit) top -= bottom;
    if (bits.bit() != digit) return digit;
  }
}

/// True with the chance exp(-top / bottom), for a fraction of at most 1.
template <class Integer>
bool bernoulli_exp_of_fraction(const Integer& top, const Integer& bottom, SecretBits& bits) {
  std::int64_t terms = 1;
  while (bernoulli<std::int64_t>(1, terms, bits) && bernoulli(top, bottom, bits)) ++terms;
  return terms % 2 == 1;
}

bool bernoulli_exp_of_one(SecretBits& bits) {
  return bernoulli_exp_of_fraction<std::int64_t>(1, 1, bits);
}

/// The same for any fraction.
bool bernoulli_exp(WideInteger top, const WideInteger& bottom, SecretBits& bits) {
  for (; top > bottom; top -= bottom) {
    if (!bernoulli_exp_of_one(bits)) return false;
  }
  return bernoulli_exp_of_fraction(top, bottom, bits);
}

/// x with a chance proportional to exp(-|x| / scale).
std::int64_t discrete_laplace(std::int64_t scale, SecretBits& bits) {
  while (true) {
    auto size = static_cast<std::int64_t>(bits.below(scale));
    if (!bernoulli_exp_of_fraction(size, scale, bits)) continue;
    while (bernoulli_exp_of_one(bits)) size += scale;
    if (bits.bit()) return size;
    if (size != 0) return -size;
  }
}

}  // namespace

std::vector<std::int64_t> discrete_gaussian(std::size_t count, double variance, SecretBits& bits) {
  if (!(variance >= 0x1p-20 && variance <= 0x1p60)) throw std::logic_error("the variance is out of range");
  const WideInteger numerator(std::ceil(variance * variance_denominator));
  const auto scale = static_cast<std::int64_t>(std::sqrt(variance)) + 1;
  // A Laplace draw y is kept with the chance exp(-(|y| - variance / scale)^2 / (2 variance)).
  const WideInteger bottom = 2 * numerator * variance_denominator * scale * scale;
  return tabulate(count, [&](std::size_t) {
    while (true) {
      const std::int64_t drawn = discrete_laplace(scale, bits);
      const WideInteger gap = WideInteger(std::abs(drawn)) * (scale * variance_denominator) - numerator;
      if (bernoulli_exp(gap * gap, bottom, bits)) return drawn;
    }
  });
}

std::size_t exponential_mechanism(std::span<const std::int64_t> scores, std::int64_t sensitivity,
                                  double epsilon, const std::function<bool(std::size_t)>& is_allowed,
                                  SecretBits& bits) {
  if (!(epsilon >= 0 && epsilon < 0x1p16)) throw std::logic_error("epsilon is out of range");
  Indices order = first_indices(scores.size());
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return scores[i]; });
  order.erase(order.begin(), std::ranges::find_if(order, is_allowed));
  if (order.empty()) throw std::logic_error("there is nothing to choose from");
  const auto numerator = static_cast<std::int64_t>(epsilon * epsilon_denominator);
  const WideInteger bottom = WideInteger(2 * sensitivity) * epsilon_denominator;
  // A place that is drawn evenly is kept with its chance relative to the best.
  while (true) {
    const std::size_t drawn = order[bits.below(order.size())];
    const WideInteger gap = WideInteger(scores[order.front()]) - scores[drawn];
    if (bernoulli_exp(gap * numerator, bottom, bits) && is_allowed(drawn)) return drawn;
  }
}

}  // namespace synthwatch
