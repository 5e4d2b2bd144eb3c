#pragma once

#include <bit>
#include <cstdint>

namespace synthwatch {

/// An integer that sorts as the float does. Minus zero comes just before zero.
constexpr std::uint32_t ordered_bits(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return bits ^ ((0 - (bits >> 31)) | 0x80000000);
}

constexpr float from_ordered_bits(std::uint32_t bits) {
  return std::bit_cast<float>(bits ^ (((bits >> 31) - 1) | 0x80000000));
}

}  // namespace synthwatch
