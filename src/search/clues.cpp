#include "search/clues.hpp"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <tuple>

#include "base/parallel.hpp"
#include "search/counting.hpp"
#include "table/text.hpp"

namespace synthwatch {
namespace {

constexpr std::size_t clues_in_a_block = 8192;
/// Notes longer than this in all keep only a part of their keys, which bounds the memory.
constexpr std::size_t most_unthinned_words = 4'000'000;
/// The runs of eight words in twelve. Notes from a template share eight by chance.
constexpr std::uint32_t long_passage_keys = 5;
/// With this many digits, a value is a number or a code of its own, and not an entry in a list of names.
constexpr std::size_t long_code_digits = 6;
/// A longer run of letters is no word that another text would hold by chance.
constexpr std::size_t most_word_bytes = 12;

/// The parts' results, joined in order. `make(begin, end, items)` appends those of one block.
template <class Item, class Make>
std::vector<Item> from_blocks(std::size_t count, const Make& make) {
  std::vector<std::vector<Item>> blocks(count / clues_in_a_block + 1);
  parallel_blocks(count, clues_in_a_block, [&](std::size_t begin, std::size_t end) {
    make(begin, end, blocks[begin / clues_in_a_block]);
  });
  std::vector<Item> items;
  for (std::vector<Item>& block : blocks) {
    std::ranges::move(block, std::back_inserter(items));
    block = std::vector<Item>();
  }
  return items;
}

/// The distinct keys of `count` texts, in order.
template <class TextOf>
std::vector<SearchKey> keys_of(Form form, std::size_t count, std::size_t thinning, const TextOf& text_of) {
  auto keys = from_blocks<SearchKey>(count, [&](std::size_t begin, std::size_t end, auto& block) {
    Spelling spelling;
    for (std::size_t clue = begin; clue < end; ++clue) {
      const std::size_t first = block.size();
      spelling.read(text_of(clue));
      add_keys(form, text_of(clue), spelling, thinning, block);
      for (SearchKey& key : std::span(block).subspan(first)) key.clue = clue;
    }
  });
  boost::sort::pdqsort_branchless(keys.begin(), keys.end());
  const auto is_same = [](const SearchKey& a, const SearchKey& b) { return !(a < b); };
  keys.erase(std::unique(keys.begin(), keys.end(), is_same), keys.end());
  return keys;
}

void list_clues(Clues& found) {
  const std::vector<std::string>& texts = found.values->texts;
  if (!is_part(found.form)) {
    found.clues = tabulate(texts.size(), [](std::size_t i) { return Clue{static_cast<std::uint32_t>(i)}; });
    return;
  }
  using Part = std::pair<std::uint32_t, std::string>;
  auto parts = from_blocks<Part>(texts.size(), [&](std::size_t begin, std::size_t end, auto& block) {
    Spelling spelling;
    for (std::size_t value = begin; value < end; ++value) {
      spelling.read(texts[value]);
      for (std::string& part : parts_of(found.form, texts[value], spelling))
        block.emplace_back(value, std::move(part));
    }
  });
  for (Part& part : parts) {
    found.clues.push_back({part.first});
    found.parts.push_back(std::move(part.second));
  }
}

Indices training_clues(const Clues& found) {
  return indices_where(found.clues.size(),
                       [&](std::size_t i) { return found.values->holders[found.clues[i].value].in_train; });
}

bool counts_rows(const Clues& found) {
  const Indices clues = training_clues(found);
  const auto text = [&](std::size_t i, std::string&) -> std::string_view { return found.text(clues[i]); };
  return find_counting({clues.size(), text}).is_counter;
}

bool are_long_codes(const Clues& found) {
  const Indices coded = indices_where(found.clues.size(), [&](std::size_t i) {
    return static_cast<std::size_t>(std::ranges::count_if(found.text(i), is_digit)) >= long_code_digits;
  });
  return 2 * coded.size() > found.clues.size();
}

bool has_single_words(const Clues& found) {
  const Indices words = indices_where(found.clues.size(), [&](std::size_t i) {
    const std::string& text = found.text(i);
    return text.size() <= most_word_bytes &&
           std::ranges::all_of(text, [](char c) { return is_lower(c) || is_upper(c) || (c & 0x80) != 0; });
  });
  return 10 * words.size() > found.clues.size();
}

/// The runs test of Wald and Wolfowitz, on the clues in sorted order.
bool is_holdout_interleaved(const Clues& found) {
  Indices order = indices_where(found.clues.size(), [&](std::size_t i) { return found.clues[i].needed > 0; });
  boost::sort::pdqsort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return std::forward_as_tuple(found.text(a).size(), found.text(a)) <
           std::forward_as_tuple(found.text(b).size(), found.text(b));
  });
  const auto is_member = [&](std::size_t at) {
    return found.values->is_member(found.clues[order[at]].value);
  };
  double members = 0;
  double changes = 0;
  for (std::size_t at = 0; at < order.size(); ++at) {
    members += is_member(at) ? 1 : 0;
    changes += at > 0 && is_member(at) != is_member(at - 1) ? 1 : 0;
  }
  const auto all = static_cast<double>(order.size());
  const double expected = 2 * members * (all - members) / all;
  return changes > expected * (1 - 3 / std::sqrt(all));  // Three standard deviations.
}

/// How many persons hold the clues of one key, counted up to 3.
std::size_t persons_behind(std::span<const SearchKey> same, const Clues& found) {
  std::array<std::size_t, 2> seen{SIZE_MAX, SIZE_MAX};
  std::size_t persons = 0;
  for (const SearchKey& key : same) {
    const Values::Holders& holders = found.values->holders[found.clues[key.clue].value];
    if (contains(seen, holders.person)) continue;
    if (persons + holders.count > 2) return 3;
    seen[persons] = holders.person;
    persons += holders.count;
  }
  return persons;
}

/// Keeps the keys that set a clue apart, and counts the twins.
void sort_out(const std::vector<SearchKey>& keys, Clues& found) {
  const bool is_exact = found.form < Form::misspelt;
  std::vector<std::uint32_t> own(found.clues.size());
  // For each clue, its keys that just one other person has, and its part in such a pair.
  std::vector<std::uint32_t> paired(found.clues.size());
  std::vector<float> halves(found.clues.size());
  const auto holders_of = [&](const SearchKey& key) {
    return found.values->holders[found.clues[key.clue].value];
  };
  for (std::size_t begin = 0, end = 1; begin < keys.size(); begin = end++) {
    while (end < keys.size() && keys[end].hash == keys[begin].hash) ++end;
    const auto same = std::span(keys).subspan(begin, end - begin);
    if (std::ranges::any_of(same, [&](const SearchKey& key) { return holders_of(key).in_train; }))
      found.train_hashes.push_back(same[0].hash);
    const std::size_t persons = persons_behind(same, found);
    for (const SearchKey& key : same) {
      paired[key.clue] += persons == 2 ? 1 : 0;
      if (persons == 2) halves[key.clue] = 1 / static_cast<float>(same.size());
    }
    if (persons > 1 && !(is_exact && same.size() == 1)) continue;
    // One person's notes repeat their name, and one of them can stand for all.
    for (const SearchKey& key : same.first(is_exact ? 1 : same.size())) {
      found.keys.push_back(key);
      ++own[key.clue];
    }
  }
  double twins = 0;
  for (std::size_t i = 0; i < found.clues.size(); ++i) {
    Clue& clue = found.clues[i];
    const Values::Holders& holders = found.values->holders[clue.value];
    const bool needs_half = found.form == Form::edited;
    const std::uint32_t fewest = needs_half ? 2 : found.form == Form::long_passage ? long_passage_keys : 1;
    if (own[i] >= fewest) clue.needed = std::max(fewest, needs_half ? (own[i] + 1) / 2 : 0);
    clue.is_shared = holders.count > 1;
    if (paired[i] >= std::max(fewest, needs_half ? own[i] : 0)) twins += halves[i];
    if (clue.needed > 0 && holders.in_train && holders.in_holdout) ++found.twins[1];
  }
  found.twins[0] = std::llround(twins);
}

}  // namespace

std::size_t words_in(std::string_view text) {
  return 1 + std::ranges::count(text, ' ');
}

Values values_of(const Source& source, const SearchedTable& table) {
  Values values{.train_persons = std::ranges::max(table.train.persons) + 1};
  WordIndex index;
  std::vector<std::pair<std::int32_t, std::size_t>> held;
  const auto read = [&](const Texts& cells, const Indices& persons, std::size_t first_person) {
    std::string buffer;
    return tabulate(cells.count, [&](std::size_t row) {
      const std::string_view text = cells.text(row, buffer);
      values.persons = std::max(values.persons, first_person + persons[row] + 1);
      return text.empty() ? -1 : held.emplace_back(index.add(text), first_person + persons[row]).first;
    });
  };
  values.train_rows = read(source.train, table.train.persons, 0);
  values.holdout_rows = read(source.holdout, table.holdout.persons, values.train_persons);
  values.texts = std::move(index).release();
  for (const std::string& text : values.texts) values.words += words_in(text);

  boost::sort::pdqsort(held.begin(), held.end());
  held.erase(std::unique(held.begin(), held.end()), held.end());
  std::vector<bool> has_twin;
  for (std::size_t begin = 0, end = 1; begin < held.size(); begin = end++) {
    while (end < held.size() && held[end].first == held[begin].first) ++end;
    const std::size_t draw = mix_hash(0, std::hash<std::string>{}(values.texts[held[begin].first]));
    values.holders.push_back({.person = held[begin + draw % (end - begin)].second,
                              .count = static_cast<std::uint8_t>(std::min<std::size_t>(end - begin, 3)),
                              .in_train = held[begin].second < values.train_persons,
                              .in_holdout = held[end - 1].second >= values.train_persons});
    has_twin.push_back(end > begin + 1 && held[begin + 1].second < values.train_persons);
  }
  const auto twins =
      std::ranges::count_if(values.train_rows, [&](auto value) { return value >= 0 && has_twin[value]; });
  values.twin_share = static_cast<double>(twins) / static_cast<double>(values.train_rows.size());
  return values;
}

Clues clues_of(const Values& values, Form form) {
  Clues found{.form = form, .values = &values};
  const bool is_for_notes = form >= Form::edited;
  if (is_for_notes && std::ranges::all_of(values.texts, is_all_digits)) return found;
  list_clues(found);
  if (counts_rows(found)) return {.form = form, .values = &values};
  found.are_long_codes = !is_for_notes && are_long_codes(found);
  found.has_single_words = has_single_words(found);
  for (std::size_t i = 0; i < found.clues.size(); ++i) found.mean_bytes += found.text(i).size();
  found.mean_bytes /= std::max<std::size_t>(1, found.clues.size());
  sort_out(keys_of(form, found.clues.size(), values.words / most_unthinned_words + 1,
                   [&](std::size_t clue) -> std::string_view { return found.text(clue); }),
           found);
  return found;
}

Decoys decoys_of(const Clues& real, std::size_t count) {
  const Indices clues = training_clues(real);
  if (clues.empty() || real.form >= Form::edited) return {};
  Random random(0, "decoys");
  WordIndex drawn;
  std::vector<std::uint32_t> draws;
  for (std::size_t i = 0; i < count; ++i) {
    if (i % clues_in_a_block == 0) check_cancelled();
    const std::string& clue = real.text(clues[random.below(clues.size())]);
    const auto decoy = decoy_of(clue, real.text(clues[random.below(clues.size())]));
    if (!decoy) continue;
    const std::size_t number = drawn.add(*decoy);
    draws.resize(drawn.words().size());
    ++draws[number];
  }
  Decoys decoys{.weights = std::vector<std::uint32_t>(draws.size()),
                .is_holdout_interleaved = is_holdout_interleaved(real)};
  std::vector<bool> is_real(draws.size());
  decoys.keys = keys_of(real.form, draws.size(), 1,
                        [&](std::size_t i) -> std::string_view { return drawn.words()[i]; });
  // Rounding would undo the change of the last digits.
  std::erase_if(decoys.keys, [](const SearchKey& key) { return KeyKind(key.kind) == KeyKind::rounded; });
  for (const SearchKey& key : decoys.keys) {
    if (std::ranges::binary_search(real.train_hashes, key.hash)) is_real[key.clue] = true;
  }
  std::erase_if(decoys.keys, [&](const SearchKey& key) { return is_real[key.clue]; });
  for (const SearchKey& key : decoys.keys) decoys.weights[key.clue] = draws[key.clue];
  return decoys;
}

}  // namespace synthwatch
