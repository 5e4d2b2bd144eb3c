#include "search/finder.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <numeric>

#include "base/parallel.hpp"
#include "table/numbers.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t texts_in_a_block = 4096;
/// A run this long counts in the middle of a token. A shorter one must start or end with a token.
constexpr std::size_t free_run_letters = 9;
/// A token inside a longer text says nothing below this length.
constexpr std::size_t fewest_token_letters = 3;

template <class Item>
void sort_distinct(std::vector<Item>& items) {
  boost::sort::pdqsort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

Finder::Finder(std::vector<SearchKey> keys, std::vector<std::uint32_t> needed)
    : keys_(std::move(keys)), needed_(std::move(needed)) {
  boost::sort::pdqsort_branchless(keys_.begin(), keys_.end());
  const std::size_t slots = std::bit_ceil(keys_.size() + 64);
  const std::size_t runs = std::ranges::count_if(keys_, [](const SearchKey& key) { return key.length > 0; });
  start_shift_ = 64 - std::countr_zero(slots / 2);
  starts_.resize(slots / 2 + 1);
  filter_.resize(slots / 4);
  lengths_.resize(std::min<std::size_t>(std::bit_ceil(8 * runs), 1 << 22));
  for (const SearchKey& key : keys_) {
    ++starts_[(key.hash >> start_shift_) + 1];
    filter_[key.hash >> 6 & (filter_.size() - 1)] |= std::uint64_t{1} << (key.hash & 63);
    if (key.length > 0)
      lengths_[key.anchor & (lengths_.size() - 1)] |= std::uint64_t{1} << (key.length - anchor_letters);
    kinds_ |= 1U << key.kind;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
}

inline void Finder::look_up(KeyKind kind, std::uint64_t content, Hashes& hashes) const {
  __builtin_prefetch(&filter_[hashes.emplace_back(key_hash(kind, content)) >> 6 & (filter_.size() - 1)]);
}

void Finder::match(Hashes& hashes, Hits& hits) const {
  std::erase_if(hashes, [&](std::uint64_t hash) {
    return (filter_[hash >> 6 & (filter_.size() - 1)] >> (hash & 63) & 1) == 0;
  });
  for (const std::uint64_t hash : hashes) __builtin_prefetch(keys_.data() + starts_[hash >> start_shift_]);
  for (const std::uint64_t hash : hashes) {
    for (std::size_t at = starts_[hash >> start_shift_]; at < starts_[(hash >> start_shift_) + 1]; ++at) {
      if (keys_[at].hash == hash) hits.push_back(std::uint64_t{keys_[at].clue} << 32 | at);
    }
  }
}

void Finder::look_up_runs(const Spelling& text, Hashes& hashes) const {
  const std::size_t size = text.letters().size();
  for (std::size_t begin = 0; begin + anchor_letters <= size; ++begin)
    __builtin_prefetch(&lengths_[anchor_at(text, begin) & (lengths_.size() - 1)]);
  auto token = text.tokens().begin();
  for (std::size_t begin = 0; begin + anchor_letters <= size; ++begin) {
    if (begin == token->end) ++token;
    std::uint64_t lengths = lengths_[anchor_at(text, begin) & (lengths_.size() - 1)];
    for (auto last = token; lengths != 0; lengths &= lengths - 1) {
      const std::size_t end = begin + anchor_letters + std::countr_zero(lengths);
      if (end > size) break;
      while (last->end < end) ++last;
      if (end - begin >= free_run_letters || begin == token->begin || end == last->end)
        look_up(KeyKind::run, text.hash(begin, end), hashes);
    }
  }
}

void Finder::look_up_tokens(const Spelling& text, Hashes& hashes) const {
  const std::vector<Token>& tokens = text.tokens();
  for (std::size_t first = 0; first < tokens.size(); ++first) {
    const std::size_t left = tokens.size() - first;
    const std::size_t begin = text.after_zeros(tokens[first].begin, tokens[first].end);
    for (std::size_t last = first; last < tokens.size() && tokens[last].end - begin < anchor_letters;
         ++last) {
      if (tokens[last].end - begin >= fewest_token_letters)
        look_up(KeyKind::run, text.hash(begin, tokens[last].end), hashes);
    }
    if (has(KeyKind::bag)) {
      const std::uint64_t opening = bag_part(text, tokens[first]);
      std::uint64_t bag = opening;
      for (std::size_t next = 1; next < std::min(left, most_bag_tokens); ++next) {
        const std::uint64_t part = bag_part(text, tokens[first + next]);
        bag += part;
        look_up(KeyKind::bag, bag, hashes);
        if (next == 2) look_up(KeyKind::bag, opening + part, hashes);  // Across a middle name.
      }
    }
    if (has(KeyKind::shingle) && left >= shingle_tokens)
      look_up(KeyKind::shingle, tokens_hash(text, first, shingle_tokens), hashes);
    if (has(KeyKind::passage) && left >= passage_tokens)
      look_up(KeyKind::passage, tokens_hash(text, first, passage_tokens), hashes);
    if (has(KeyKind::rounded) && tokens[first].is_number && tokens[first].size() > exact_digits) {
      if (const auto content = rounded_content(text.text_of(tokens[first])))
        look_up(KeyKind::rounded, *content, hashes);
    }
  }
}

void Finder::look_up_whole(std::string_view written, const Spelling& text, Hashes& hashes) const {
  const std::size_t size = text.letters().size();
  look_up(KeyKind::run, text.hash(text.after_zeros(0, size), size), hashes);
  if (has(KeyKind::rounded)) {
    if (const auto content = rounded_content(trim(written))) look_up(KeyKind::rounded, *content, hashes);
  }
  if (!has(KeyKind::deletion) || size + 1 < fewest_edited_letters || size > most_edited_letters + 1) return;
  look_up(KeyKind::deletion, text.hash(0, size), hashes);
  for (std::size_t place = 0; place < size; ++place)
    look_up(KeyKind::deletion, text.hash_without(place), hashes);
}

std::vector<std::uint32_t> Finder::find(const Texts& texts) const {
  if (keys_.empty()) return {};
  std::vector<std::vector<std::uint32_t>> blocks(texts.count / texts_in_a_block + 1);
  parallel_blocks(texts.count, texts_in_a_block, [&](std::size_t begin, std::size_t end) {
    std::vector<std::uint32_t>& found = blocks[begin / texts_in_a_block];
    std::string buffer;
    Spelling text;
    Hashes hashes;
    Hits hits;
    for (std::size_t i = begin; i < end; ++i) {
      const std::string_view written = texts.text(i, buffer);
      text.read(written);
      if (text.tokens().empty()) continue;
      hashes.clear();
      hits.clear();
      look_up_whole(written, text, hashes);
      look_up_runs(text, hashes);
      look_up_tokens(text, hashes);
      match(hashes, hits);
      sort_distinct(hits);
      for (std::size_t at = 0, keys = 0; at < hits.size(); ++at) {
        const auto clue = static_cast<std::uint32_t>(hits[at] >> 32);
        keys = at > 0 && hits[at - 1] >> 32 == clue ? keys + 1 : 1;
        if (keys == needed_[clue]) found.push_back(clue);
      }
    }
    sort_distinct(found);
  });
  std::vector<std::uint32_t> found;
  for (const auto& block : blocks) found.insert(found.end(), block.begin(), block.end());
  sort_distinct(found);
  return found;
}

}  // namespace synthwatch
