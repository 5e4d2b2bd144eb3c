#include "space/sampling.hpp"

#include "base/random.hpp"
#include "stats/summaries.hpp"

namespace synthwatch {
namespace {

/// By the 53 leading bits, which a double holds.
Indices order_of_keys(std::span<const std::uint64_t> keys) {
  return ascending_order(
      tabulate(keys.size(), [&](std::size_t i) { return static_cast<double>(keys[i] >> 11); }));
}

}  // namespace

std::vector<std::uint64_t> shuffle_keys(std::span<const std::uint64_t> hashes, std::uint64_t salt) {
  auto keys = tabulate(hashes.size(), [&](std::size_t row) { return mix_hash(salt, hashes[row]); });
  const Indices order = order_of_keys(keys);
  for (std::size_t i = 1; i < order.size(); ++i) {
    if (hashes[order[i]] == hashes[order[i - 1]]) keys[order[i]] = mix_hash(keys[order[i - 1]], 1);
  }
  return keys;
}

Indices sample_by_content(const Frame& frame, std::uint64_t salt, std::size_t most) {
  Indices order = order_of_keys(shuffle_keys(row_hashes(frame), salt));
  order.resize(std::min(order.size(), most));
  return order;
}

}  // namespace synthwatch
