#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "base/random.hpp"

namespace synthwatch {

/// The random bits behind privacy noise. They come from OpenSSL's private generator or, for tests, from a
/// seed, which protects nothing. One thread at a time may draw.
class SecretBits {
 public:
  explicit SecretBits(std::optional<std::uint64_t> seed = {});
  ~SecretBits();
  SecretBits(const SecretBits&) = delete;
  SecretBits& operator=(const SecretBits&) = delete;

  std::uint64_t word();
  bool bit();
  /// Each number below `count` with exactly the same chance.
  std::uint64_t below(std::uint64_t count);

 private:
  std::optional<Random> seeded_;
  std::array<std::uint64_t, 256> words_{};
  std::size_t words_left_ = 0;
  std::uint64_t bits_ = 0;
  int bits_left_ = 0;
};

}  // namespace synthwatch
