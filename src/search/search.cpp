#include "search/search.hpp"

#include <algorithm>
#include <numeric>

#include <cmath>
#include "base/parallel.hpp"
#include "search/chance.hpp"
#include "search/clues.hpp"
#include "search/columns.hpp"
#include "search/finder.hpp"

namespace synthwatch {
namespace {

/// Three found values can be told from chance with 32 decoys for each real one. More need fewer: enough that
/// `telling_decoys` of them would be found, were the real ones found by chance.
constexpr std::size_t most_decoys_for_a_clue = 32;
constexpr std::size_t telling_decoys = 1000;
constexpr std::size_t most_decoy_bytes = 20'000'000;

/// The clues of one form from one source, and what became of them.
struct Hunt {
  std::size_t source = 0;
  Clues clues;
  /// Each sighting with its haystack.
  std::vector<std::pair<std::size_t, Sighting>> sightings;
};

struct Survey {
  std::size_t words = 0;
  HashSigns signs;
};

Survey survey(const Texts& texts) {
  Survey found;
  std::string buffer;
  for (std::size_t i = 0; i < texts.count; ++i) {
    const std::string_view text = texts.text(i, buffer);
    found.words += words_in(text);
    found.signs.note(text);
  }
  return found;
}

/// Several lists of keys behind one finder, so that each text is read once.
class KeyLists {
 public:
  void add(std::vector<SearchKey> keys, const std::vector<std::uint32_t>& needed) {
    for (SearchKey& key : keys) key.clue += needed_.size();
    keys_.insert(keys_.end(), keys.begin(), keys.end());
    needed_.insert(needed_.end(), needed.begin(), needed.end());
    ends_.push_back(needed_.size());
  }

  /// For each of the `wanted` haystacks and each list, the clues that are found.
  std::vector<std::vector<Indices>> find(std::span<const Haystack> haystacks, const Indices& wanted) && {
    const Finder finder(std::move(keys_), std::move(needed_));
    std::vector<std::vector<Indices>> found(haystacks.size(), std::vector<Indices>(ends_.size()));
    parallel_for(wanted.size(), [&](std::size_t i) {
      std::size_t list = 0;
      for (const std::size_t clue : finder.find(haystacks[wanted[i]].texts)) {
        while (clue >= ends_[list]) ++list;
        found[wanted[i]][list].push_back(clue - (list == 0 ? 0 : ends_[list - 1]));
      }
    });
    return found;
  }

 private:
  std::vector<SearchKey> keys_;
  std::vector<std::uint32_t> needed_;
  Indices ends_;
};

/// The training table's and the holdout's tallies of the clues that are shared, or of those that are not.
std::array<Tally, 2> tallies(const Clues& clues, const Indices& found, bool are_shared) {
  const Values& values = *clues.values;
  std::array<Tally, 2> sides;
  const auto side_of = [&](const Clue& clue) -> Tally& {
    return sides[values.is_member(clue.value) ? 0 : 1];
  };
  const auto is_new = [&](const Clue& clue, std::vector<bool>& seen) {
    auto was_seen = seen[values.holders[clue.value].person];
    return was_seen ? false : static_cast<bool>(was_seen = true);
  };
  std::vector<bool> has_clue(values.persons);
  for (const Clue& clue : clues.clues) {
    if (clue.needed == 0 || clue.is_shared != are_shared) continue;
    ++side_of(clue).clues;
    if (is_new(clue, has_clue)) ++side_of(clue).persons;
  }
  std::vector<bool> is_person_found(values.persons);
  std::vector<bool> is_value_found(values.texts.size());
  for (const std::size_t index : found) {
    const Clue& clue = clues.clues[index];
    is_value_found[clue.value] = true;
    if (is_new(clue, is_person_found)) ++side_of(clue).found_persons;
  }
  const auto found_rows = [&](const std::vector<std::int32_t>& rows) {
    return indices_where(rows.size(),
                         [&](std::size_t row) { return rows[row] >= 0 && is_value_found[rows[row]]; });
  };
  sides[0].rows = found_rows(values.train_rows);
  sides[1].rows = found_rows(values.holdout_rows);
  return sides;
}

/// A value that one person holds turns up in a fresh sample about as often as it would have had a second
/// holder (Good and Turing), in proportion to the sizes. A shared one turns up as it does in the holdout.
double hits_for_a_twin(const Values& values, bool is_shared, std::size_t texts, std::size_t words) {
  const auto all = static_cast<double>(values.texts.size());
  const auto unseen =
      static_cast<double>(std::ranges::count_if(values.holders, &Values::Holders::in_holdout));
  const double size = std::max(static_cast<double>(texts) / all,
                               static_cast<double>(words) / static_cast<double>(values.words));
  if (!is_shared) return 2 * size * (1 - unseen / all);
  return unseen == 0 ? HUGE_VAL : std::max(1.0, size * all / unseen);
}

/// What columns hold when read as one is news only if none of them holds it alone.
void drop_known(Indices& found, const Haystack& joined, std::span<const Haystack> haystacks,
                std::span<const std::vector<Indices>> all_found, std::size_t hunt) {
  for (std::size_t other = 0; &haystacks[other] != &joined && !found.empty(); ++other) {
    const std::vector<std::string>& columns = haystacks[other].place.columns;
    const auto is_among = [&](const std::string& name) { return contains(joined.place.columns, name); };
    if (columns.empty() || !std::ranges::all_of(columns, is_among)) continue;
    std::erase_if(found,
                  [&](std::size_t clue) { return std::ranges::binary_search(all_found[other][hunt], clue); });
  }
}

void seek_clues(std::vector<Hunt>& hunts, std::span<const Haystack> haystacks,
                std::span<const Survey> surveys) {
  KeyLists lists;
  for (Hunt& hunt : hunts) {
    const std::vector<Clue>& clues = hunt.clues.clues;
    lists.add(std::move(hunt.clues.keys),
              tabulate(clues.size(), [&](std::size_t i) { return clues[i].needed; }));
  }
  const auto all_found = std::move(lists).find(haystacks, first_indices(haystacks.size()));
  parallel_for(hunts.size(), [&](std::size_t index) {
    const Clues& clues = hunts[index].clues;
    for (std::size_t at = 0; at < haystacks.size(); ++at) {
      for (const bool is_shared : {false, true}) {
        Indices found = all_found[at][index];
        std::erase_if(found, [&](std::size_t clue) { return clues.clues[clue].is_shared != is_shared; });
        if (haystacks[at].place.columns.size() > 1)
          drop_known(found, haystacks[at], haystacks, all_found, index);
        if (found.empty()) continue;
        std::array<Tally, 2> sides = tallies(clues, found, is_shared);
        hunts[index].sightings.emplace_back(
            at, Sighting{.form = clues.form,
                         .is_shared = is_shared,
                         .place = haystacks[at].place,
                         .train = std::move(sides[0]),
                         .holdout = std::move(sides[1]),
                         .twins = clues.twins[is_shared ? 1 : 0],
                         .hits_for_a_twin = hits_for_a_twin(*clues.values, is_shared,
                                                            haystacks[at].texts.count, surveys[at].words),
                         .are_long_codes = clues.are_long_codes,
                         .has_single_words = clues.has_single_words,
                         .mean_bytes = clues.mean_bytes});
      }
    }
  });
}

std::size_t decoys_wanted(const Hunt& hunt) {
  std::size_t wanted = 0;
  for (const auto& [at, sighting] : hunt.sightings) {
    const Tally& train = sighting.train;
    if (!needs_decoys(sighting)) continue;
    wanted = std::max(wanted,
                      std::min(most_decoys_for_a_clue * train.clues,
                               telling_decoys * train.clues / std::max<std::size_t>(1, train.found_persons)));
  }

  return std::min(wanted, most_decoy_bytes / hunt.clues.mean_bytes);
}

/// Only where enough real clues were found for the decoys to matter.
void seek_decoys(std::vector<Hunt>& hunts, std::span<const Haystack> haystacks) {
  std::vector<Decoys> decoys(hunts.size());
  parallel_for(hunts.size(), [&](std::size_t i) {
    if (const std::size_t wanted = decoys_wanted(hunts[i])) decoys[i] = decoys_of(hunts[i].clues, wanted);
  });
  KeyLists lists;
  Indices wanted;
  for (std::size_t i = 0; i < hunts.size(); ++i) {
    for (const auto& [at, sighting] : hunts[i].sightings) {
      if (!decoys[i].weights.empty() && !contains(wanted, at) && needs_decoys(sighting)) wanted.push_back(at);
    }
    lists.add(std::move(decoys[i].keys), std::vector<std::uint32_t>(decoys[i].weights.size(), 1));
  }
  const auto found = std::move(lists).find(haystacks, wanted);
  for (std::size_t i = 0; i < hunts.size(); ++i) {
    for (auto& [at, sighting] : hunts[i].sightings) {
      if (!contains(wanted, at)) continue;
      sighting.is_holdout_interleaved = decoys[i].is_holdout_interleaved;
      // The rate is that of the draws, but only different decoys add to its precision.
      const std::vector<std::uint32_t>& weights = decoys[i].weights;
      const std::size_t draws = std::reduce(weights.begin(), weights.end());
      std::size_t found_draws = 0;
      for (const std::size_t decoy : found[at][i]) found_draws += weights[decoy];
      sighting.decoys = weights.size() - std::ranges::count(weights, 0);
      sighting.found_decoys = draws == 0 ? 0 : (found_draws * sighting.decoys + draws - 1) / draws;
      // If every decoy was a real value, so would any made-up one be.
      if (draws == 0 && !weights.empty()) sighting.decoys = sighting.found_decoys = 1;
    }
  }
}

}  // namespace

std::vector<SearchedColumn> search_release(std::span<const SearchedTable> tables) {
  const std::vector<Source> sources = sources_of(tables);
  if (sources.empty()) return {};
  const std::vector<Haystack> haystacks = haystacks_of(tables);
  std::vector<Survey> surveys(haystacks.size());
  parallel_for(surveys.size(), [&](std::size_t i) { surveys[i] = survey(haystacks[i].texts); });
  // Hashing is slow, and is done only for a release that has something like a hash.
  const auto is_worth_seeking = [&](Form form) {
    return std::ranges::any_of(surveys, [&](const Survey& found) { return found.signs.allow(form); });
  };

  std::vector<Values> values(sources.size());
  parallel_for(sources.size(),
               [&](std::size_t i) { values[i] = values_of(sources[i], tables[sources[i].table]); });
  std::vector<Hunt> hunts(sources.size() * form_count);
  parallel_for(hunts.size(), [&](std::size_t i) {
    const auto form = static_cast<Form>(i % form_count);
    hunts[i].source = i / form_count;
    if (is_worth_seeking(form)) hunts[i].clues = clues_of(values[hunts[i].source], form);
  });
  std::erase_if(hunts, [](const Hunt& hunt) { return hunt.clues.keys.empty(); });
  seek_clues(hunts, haystacks, surveys);
  seek_decoys(hunts, haystacks);

  auto columns = tabulate(sources.size(), [&](std::size_t i) {
    return SearchedColumn{sources[i].table, sources[i].names, sources[i].is_incidental, values[i].twin_share};
  });
  for (Hunt& hunt : hunts) {
    for (auto& [at, sighting] : hunt.sightings) columns[hunt.source].sightings.push_back(std::move(sighting));
  }
  return columns;
}

}  // namespace synthwatch
