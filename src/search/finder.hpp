#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "search/keys.hpp"

namespace synthwatch {

/// Numbered texts. `text` may build its answer in the buffer that it is given.
struct Texts {
  std::size_t count = 0;
  std::function<std::string_view(std::size_t, std::string&)> text;
};

/// Finds many clues at once, in time that is linear in the text.
class Finder {
 public:
  /// `needed` says, for each clue, how many of its keys one text must have.
  Finder(std::vector<SearchKey> keys, std::vector<std::uint32_t> needed);

  /// The clues that any of the texts holds, in order.
  [[nodiscard]] std::vector<std::uint32_t> find(const Texts& texts) const;

 private:
  /// The clue in the high half, and the key's place in `keys_` in the low half.
  using Hits = std::vector<std::uint64_t>;
  /// What one text is looked up under. All are gathered first, so that the memory is read side by side.
  using Hashes = std::vector<std::uint64_t>;

  [[nodiscard]] bool has(KeyKind kind) const { return (kinds_ >> static_cast<int>(kind) & 1) != 0; }
  void look_up(KeyKind kind, std::uint64_t content, Hashes& hashes) const;
  void look_up_runs(const Spelling& text, Hashes& hashes) const;
  void look_up_tokens(const Spelling& text, Hashes& hashes) const;
  void look_up_whole(std::string_view written, const Spelling& text, Hashes& hashes) const;
  void match(Hashes& hashes, Hits& hits) const;

  /// Sorted by hash.
  std::vector<SearchKey> keys_;
  std::vector<std::uint32_t> needed_;
  /// For each value of a hash's leading bits, where its keys start.
  std::vector<std::uint32_t> starts_;
  int start_shift_ = 0;
  /// A bit for each value of a hash's last bits. It answers most look-ups from the cache.
  std::vector<std::uint64_t> filter_;
  /// For each anchor, the lengths of the runs that start with it: bit 0 for `anchor_letters`, and so on.
  std::vector<std::uint64_t> lengths_;
  unsigned kinds_ = 0;
};

}  // namespace synthwatch
