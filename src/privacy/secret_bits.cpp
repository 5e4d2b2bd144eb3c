#include "privacy/secret_bits.hpp"

#include <openssl/crypto.h>
#include <openssl/rand.h>

#include <bit>

#include "base/fail.hpp"

namespace synthwatch {

SecretBits::SecretBits(std::optional<std::uint64_t> seed) {
  if (seed) seeded_.emplace(*seed, "privacy noise");
}

SecretBits::~SecretBits() {
  OPENSSL_cleanse(words_.data(), sizeof words_);
}

std::uint64_t SecretBits::word() {
  if (seeded_) return (*seeded_)();
  if (words_left_ == 0) {
    if (RAND_priv_bytes(reinterpret_cast<unsigned char*>(words_.data()), sizeof words_) != 1)
      fail("OpenSSL has no secure random numbers to give; check its configuration");
    words_left_ = words_.size();
  }
  return words_[--words_left_];
}

bool SecretBits::bit() {
  if (bits_left_ == 0) {
    bits_ = word();
    bits_left_ = 64;
  }
  return ((bits_ >> --bits_left_) & 1) != 0;
}

std::uint64_t SecretBits::below(std::uint64_t count) {
  const std::uint64_t mask = std::bit_ceil(count) - 1;
  while (true) {
    if (const std::uint64_t drawn = word() & mask; drawn < count) return drawn;
  }
}

}  // namespace synthwatch
